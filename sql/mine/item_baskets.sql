-- The baskets of each frequent item, numbered over all the data. Dense data starts from here.
with numbered as (
    select
        tid,
        (row_number() over () - 1)::integer as basket
    from (select distinct tid from {{ lines }})
)

select
    items.rank as id,
    numbered.basket
from {{ lines }} as lines
inner join {{ items }} as items on lines.item = items.item
inner join numbered on lines.tid = numbered.tid
