-- Each node with its path from the root, and the key of its full itemset: all its items and
-- perfect extensions. Only a full itemset can be closed.
with recursive own as materialized (
    select
        node,
        min(from_node) as parent,
        any_value(count) as count,
        count(*) as length,
        bit_xor(key) as key
    from {{ steps }}
    group by node
),

paths as (
    select
        node,
        count,
        length,
        key,
        [node] as path
    from own
    where parent = 0
    union all
    select
        own.node,
        own.count,
        own.length + paths.length as length,
        xor(own.key, paths.key) as key,
        paths.path || [own.node] as path
    from paths
    inner join own on paths.node = own.parent
)

select * from paths
