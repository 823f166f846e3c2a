-- The baskets of each frequent pair that can be extended.
with pairs as (
    select
        id,
        head_id::{{ key_type }} * {{ stride }} + last_item as pair
    from {{ level }}
    where not is_perfect and head_id between {{ first }} and {{ last }}
)

select
    pairs.id,
    occurrences.basket
from {{ occurrences }} as occurrences
inner join pairs on occurrences.pair = pairs.pair
