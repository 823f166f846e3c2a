-- The itemsets that hold all the items of some sensitive pattern.
with held as (
    select
        key,
        unnest(items) as item
    from {{ listing }}
    where count >= {{ min_count }}
)

select held.key
from held
inner join {{ members }} as members on held.item = members.item
group by held.key, members.id, members.length
having count(*) = members.length
