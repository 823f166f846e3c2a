-- The itemsets of one item: the steps from the root.
select
    node,
    passed,
    count,
    key,
    item as item1
from {{ steps }}
where from_node = 0
