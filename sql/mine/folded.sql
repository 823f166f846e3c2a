-- The result as it is stored: a row for each node, with all the items on its path. Any subset of
-- its perfect extensions may be left out, and `optional` has the bit of each one's place.
with recursive tree as materialized (
    select
        tree.id,
        tree.head_id,
        tree.count,
        tree.is_perfect,
        -- One number sorts an item into place, and is odd for a perfect extension.
        items.code * 2 + tree.is_perfect::integer as member
    from ({{ tree }}) as tree
    inner join {{ items }} as items on tree.last_item = items.rank
),

extensions as (
    select
        head_id as id,
        list(member) as members
    from tree
    where is_perfect
    group by head_id
),

steps as materialized (
    select
        tree.id,
        tree.head_id,
        tree.count,
        extensions.id is not null as is_folded,
        if(extensions.id is null, [tree.member], extensions.members || [tree.member]) as members
    from tree
    left join extensions on tree.id = extensions.id
    where not tree.is_perfect
),

paths as (
    select
        id,
        count,
        is_folded,
        members
    from steps
    where head_id = 0
    union all
    select
        steps.id,
        steps.count,
        paths.is_folded or steps.is_folded as is_folded,
        paths.members || steps.members as members
    from paths
    inner join steps on paths.id = steps.head_id
),

nodes as materialized (
    select * from paths
),

sorted as (
    select
        id,
        count,
        is_folded,
        list_sort(members, 'asc') as members
    from nodes
),

coded as (
    select
        id,
        count,
        list_transform(members, lambda member: member >> 1) as codes,
        if(is_folded, {{ places_of_odd("members") }}, []) as optional
    from sorted
),

dictionary as (
    select list(item order by code asc) as items from {{ items }}
)

select
    coded.id,
    coded.count,
    list_select(dictionary.items, coded.codes) as items,
    coded.codes,
    coded.optional
from coded
cross join dictionary
