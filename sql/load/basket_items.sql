-- A row for each item of each basket.
select
    tid,
    unnest(items) as item
from {{ baskets }}
