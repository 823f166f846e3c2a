-- How many baskets there are of each size.
with sizes as (
    select count(*) as size from {{ lines }}
    group by tid
)

select
    size,
    count(*) as baskets
from sizes
group by size
order by size asc
