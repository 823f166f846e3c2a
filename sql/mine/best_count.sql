-- The highest count of any item, which no itemset can pass.
select max(count)
from (
    select count(*) as count from {{ lines }}
    group by item
)
