-- Level 1: the frequent items. Ranks go rarest first, so that the first item of an itemset
-- has few baskets. Codes follow the items' own order, in which results are sorted.
with counted as (
    select
        item,
        count(*) as count
    from {{ lines }}
    group by item
    having count(*) >= {{ min_count }}
),

ranked as (
    select
        *,
        (row_number() over (order by count asc, item asc))::integer as rank,
        (row_number() over (order by item asc))::integer as code
    from counted
)

select
    *,
    -- An itemset's key is the XOR of its items' keys, so the key of a subset is one XOR away.
    md5_number(concat(hash(item), ':', item)) as key
from ranked
