-- A number for each item of each group. Items of two groups never meet, so one search mines many
-- groups, and keeps their itemsets apart. Within a group, the numbers are in the items' order.
with items as (
    select distinct
        {{ group_of_tid }} as group_value,
        item
    from {{ lines }}
)

select
    items.*,
    sizes.baskets,
    row_number() over (order by items.group_value asc, items.item asc) as code
from items
inner join {{ sizes }} as sizes on items.group_value = sizes.group_value
