-- The nodes by length, number of perfect extensions and count. A node with e extensions, its own
-- and its ancestors', stands for 2^e itemsets, so this counts them all without listing any.
with recursive nodes as (
    select
        node,
        count,
        1 as length,
        left_out as extensions
    from {{ steps }}
    where from_node = 0
    union all
    select
        steps.node,
        steps.count,
        nodes.length + 1 as length,
        nodes.extensions + steps.left_out as extensions
    from nodes
    inner join {{ steps }} as steps on nodes.node = steps.from_node and steps.passed = 0
)

select
    length,
    extensions,
    if({{ by_count }}, count, 0) as count,
    count(*) as nodes
from nodes
group by all
