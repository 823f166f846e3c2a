-- An item beside its own category says nothing. Those itemsets go, and so do the flags.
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
)

select listing.* exclude (listing.is_closed, listing.is_maximal)
from {{ listing }} as listing
anti join related on listing.key = related.key
