-- The baskets of each frequent pair that has a sibling to be joined with.
with joinable as (
    select
        id,
        head_id::{{ key_type }} * {{ stride }} + last_item as pair
    from {{ level }}
    where not is_perfect
    qualify count(*) over (partition by head_id) > 1
),

occurrences as (
    select
        basket,
        first_item::{{ key_type }} * {{ stride }} + unnest(later_items) as pair
    from {{ later_items }}
)

select
    joinable.id,
    occurrences.basket
from occurrences
left join joinable on occurrences.pair = joinable.pair
where coalesce(joinable.id, 0) > 0
