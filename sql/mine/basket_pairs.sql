-- Each pair in each basket, as one number. These rows are counted as they come, and never stored.
with lines as (
    select
        ranks,
        unnest(ranks) as first_item
    from {{ baskets }}
),

partners as (
    select
        first_item,
        unnest(ranks) as second_item
    from lines
)

select first_item::{{ key_type }} * {{ stride }} + second_item as pair
from partners
where first_item < second_item
