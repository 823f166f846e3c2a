-- An item beside its own category says nothing. Those itemsets go, and the rest are flagged anew.
with members as (
    select
        key,
        items,
        unnest(items) as item
    from {{ listing }}
),

related as (
    select members.key
    from members
    inner join {{ ancestors }} as ancestors on members.item = ancestors.child
    where list_contains(members.items, ancestors.ancestor)
),

kept as materialized (
    select listing.*
    from {{ listing }} as listing
    anti join related on listing.key = related.key
),

supersets as (
    select
        subset_key,
        max(count) as count
    from ({{ subsets }})
    group by subset_key
)

select
    kept.items,
    kept.length,
    kept.count,
    kept.key,
    {% if grouped %}
        kept.group_value,
        kept.baskets,
    {% endif %}
    coalesce(supersets.count, 0) < kept.count as is_closed,
    supersets.count is null as is_maximal
from kept
left join supersets on kept.key = supersets.subset_key
