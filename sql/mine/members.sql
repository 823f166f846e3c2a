-- Each item's baskets, numbered within that item, which keeps covers short and dense.
with lines as (
    select
        basket_id,
        unnest(ranks) as first_item
    from {{ baskets }}
),

by_item as (
    select
        first_item,
        list(basket_id) as basket_ids
    from lines
    where first_item between {{ first }} and {{ last }}
    group by first_item
)

select
    first_item,
    unnest(basket_ids) as basket_id,
    unnest(range(len(basket_ids)))::integer as basket
from by_item
