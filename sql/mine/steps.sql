-- The tree as steps from a node. A perfect extension stays at its node, and `passed` keeps a later
-- step from taking it, or an earlier one, again. `left_out` counts those that are not taken.
with tree as materialized (
    select * from ({{ tree }})
),

extensions as (
    select
        head_id as id,
        count(*)::integer as extensions
    from tree
    where is_perfect
    group by head_id
)

select
    tree.head_id as from_node,
    if(tree.is_perfect, tree.head_id, tree.id) as node,
    if(tree.is_perfect, tree.last_item, 0) as passed,
    if(tree.is_perfect, -1, coalesce(extensions.extensions, 0)) as left_out,
    tree.count,
    items.code,
    items.key
from tree
inner join {{ items }} as items on tree.last_item = items.rank
left join extensions on tree.id = extensions.id
