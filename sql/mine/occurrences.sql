-- The self-join on the basket: each line with each later item of its basket. A pair is one number.
with partners as (
    select
        members.first_item,
        members.basket,
        unnest(baskets.ranks) as second_item
    from {{ members }} as members
    inner join {{ baskets }} as baskets on members.basket_id = baskets.basket_id
)

select
    basket,
    first_item::{{ key_type }} * {{ stride }} + second_item as pair
from partners
where first_item < second_item
