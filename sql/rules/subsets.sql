-- Each itemset less each one of its items.
with members as (
    select
        *,
        unnest(items) as item
    from {{ listing }}
    where length > 1
)

select
    members.key,
    members.count,
    singles.key as item_key,
    xor(members.key, singles.key) as subset_key
from members
inner join {{ listing }} as singles
    on
        members.item = singles.items[1] and singles.length = 1
        {% if grouped is defined and grouped %}and members.group_value = singles.group_value{% endif %}
