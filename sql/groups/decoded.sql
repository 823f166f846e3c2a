-- Itemsets of numbers, back in the user's items and with their group.
with dictionary as (
    select list(item order by code asc) as items from {{ codes }}
)

select
    list_select(dictionary.items, coded.items) as items,
    coded.length,
    coded.count,
    coded.key,
    coded.is_closed,
    coded.is_maximal,
    codes.group_value,
    codes.baskets
from ({{ coded }}) as coded
cross join dictionary
inner join {{ codes }} as codes on coded.items[1] = codes.code
