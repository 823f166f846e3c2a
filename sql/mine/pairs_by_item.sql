-- How many partners each item's lines have: what a batch of first items must work through.
with lines as (
    select
        unnest(ranks) as first_item,
        len(ranks) as partners
    from {{ baskets }}
)

select
    first_item,
    sum(partners + {{ line_weight }}) as pairs
from lines
group by first_item
order by first_item desc
