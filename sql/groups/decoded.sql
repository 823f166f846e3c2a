-- Itemsets of numbers, back in the user's items and with their group. The join comes first, since
-- it would copy the dictionary for each row.
with grouped as materialized (
    select
        coded.*,
        codes.group_value,
        codes.baskets
    from ({{ coded }}) as coded
    inner join {{ codes }} as codes on coded.items[1] = codes.code
),

dictionary as (
    select list(item order by code asc) as items from {{ codes }}
)

select
    list_select(dictionary.items, grouped.items) as items,
    grouped.* exclude (grouped.items)
from grouped
cross join dictionary
