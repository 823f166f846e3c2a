-- The baskets that hold a sensitive pattern, numbered in tid order.
with holders as (
    select lines.tid
    from {{ lines }} as lines
    inner join {{ members }} as members on lines.item = members.item
    group by lines.tid, members.id, members.length
    having count(*) = members.length
)

select
    lines.tid,
    count(*) as length,
    row_number() over (order by lines.tid asc) - 1 as basket
from {{ lines }} as lines
semi join holders on lines.tid = holders.tid
group by lines.tid
