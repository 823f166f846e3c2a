-- The items of the protected itemsets, as numbers.
with members as (
    select
        id,
        unnest(items) as item,
        unnest(range(length)) as place
    from {{ protected }}
)

select
    members.id,
    members.place,
    items.code
from members
inner join {{ items }} as items on members.item = items.item
