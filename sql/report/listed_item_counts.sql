-- The commonest items, as far as a listing shows them: each has at least its best itemset's count.
with members as (
    select
        {{ group_value }} as group_value,
        unnest(items) as item,
        count
    from {{ listing }}
    where length <= {{ longest }}
),

in_groups as (
    select
        item,
        max(count) as count
    from members
    group by group_value, item
)

select
    item::varchar as item,
    sum(count) as count
from in_groups
group by item
order by count desc, item asc
limit {{ limit }}
