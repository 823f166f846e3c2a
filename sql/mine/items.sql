-- Level 1: the frequent items. Ranks go rarest first, so that the first item of an itemset
-- has few baskets. Codes follow the items' own order, which results are sorted in.
with counted as (
    select
        item,
        count(*) as count
    from {{ lines }}
    group by item
    having count(*) >= {{ min_count }}
)

select
    item,
    count,
    (row_number() over (order by count asc, item asc))::integer as rank,
    (row_number() over (order by item asc))::integer as code
from counted
