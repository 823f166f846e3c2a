-- The tree as steps from a node, in the user's items. A perfect extension stays at its node,
-- and `passed` keeps a later step from taking it, or an earlier one, again.
with tree as materialized ({{ tree }})

select
    tree.head_id as from_node,
    if(tree.is_perfect, tree.head_id, tree.id) as node,
    if(tree.is_perfect, tree.last_item, 0) as passed,
    tree.count,
    items.item,
    items.key
from tree
inner join {{ items }} as items on tree.last_item = items.rank
