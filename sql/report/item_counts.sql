-- The commonest items of a dataset, and the number of different ones.
select
    item::varchar as item,
    count(*) as count,
    count(*) over () as items
from {{ lines }}
group by item
order by 2 desc, 1 asc
limit {{ limit }}
