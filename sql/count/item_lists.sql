-- Rows of (id, item) as a sorted list for each id.
select
    id,
    list(item order by item asc) as items
from {{ members }}
group by id
