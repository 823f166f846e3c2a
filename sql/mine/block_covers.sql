-- The blocks of each frequent itemset: the AND of its parents' blocks.
-- The outer join is an inner one that the planner does not move ahead of the first.
select
    nodes.id,
    head.block,
    head.cover & tail.cover as cover,
    nodes.head_id,
    nodes.last_item,
    nodes.count,
    nodes.is_perfect,
    nodes.length,
    nodes.inherited
from {{ level }} as nodes
inner join {{ covers }} as head on nodes.head_id = head.id
left join {{ covers }} as tail on nodes.tail_id = tail.id and head.block = tail.block
where not nodes.is_perfect and coalesce(tail.id, 0) > 0
