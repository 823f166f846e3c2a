-- How many pairs in the baskets start with each item, which is what a batch holds in memory.
with lines as (
    select
        unnest(ranks) as first_item,
        unnest(range(len(ranks) - 1, -1, -1)) as pairs
    from {{ baskets }}
)

select
    first_item,
    sum(pairs + {{ line_weight }}) as pairs
from lines
group by first_item
order by first_item desc
