-- The itemsets that are frequent in one part. Arrow has no 128-bit integer for their keys.
select
    items,
    count,
    key::varchar as key,
    {{ baskets }}::bigint as baskets
from {{ listing }}
