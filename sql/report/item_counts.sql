-- The commonest items of a dataset, and the number of different ones.
select
    item::varchar as item,
    count(*) as count,
    count(*) over () as items
from {{ lines }}
group by item
order by count desc, item asc
limit {{ limit }}
