-- Each itemset less each one of its items.
select
    members.key,
    members.count,
    members.item,
    singles.key as item_key,
    xor(members.key, singles.key) as subset_key
from (
    select
        key,
        count,
        unnest(items) as item
    from {{ listing }}
    where length > 1
) as members
inner join {{ listing }} as singles on members.item = singles.items[1] and singles.length = 1
