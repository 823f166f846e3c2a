-- A row for each line, with the later items of its basket: the self-join on tid, not yet unnested.
-- Baskets are numbered within the line's item, which keeps covers short and dense.
with baskets as materialized (
    select ranks from {{ baskets }}
),

lines as (
    select
        ranks,
        unnest(ranks) as first_item,
        unnest(range(1, len(ranks))) as place
    from baskets
)

select
    first_item,
    ranks[place + 1:] as later_items,
    (row_number() over (partition by first_item) - 1)::integer as basket
from lines
where place is not null and first_item between {{ first }} and {{ last }}
