-- The itemsets of one item: the steps from the root.
select
    node,
    passed,
    left_out,
    count,
    key,
    code as item1
from {{ steps }}
where from_node = 0
