-- Itemsets of codes, in the user's own items.
with dictionary as (
    select list(item order by code asc) as items from {{ items }}
)

select
    list_select(dictionary.items, coded.items) as items,
    coded.* exclude (coded.items)
from ({{ coded }}) as coded
cross join dictionary
