-- The nodes by length, number of perfect extensions and count. A node with e extensions, its own
-- and its ancestors', stands for 2^e itemsets, so this counts them all without listing any.
with recursive tree as materialized ({{ tree }}),

extensions as (
    select
        head_id as id,
        count(*) as extensions
    from tree
    where is_perfect
    group by head_id
),

steps as materialized (
    select
        tree.id,
        tree.head_id,
        tree.count,
        coalesce(extensions.extensions, 0) as extensions
    from tree
    left join extensions on tree.id = extensions.id
    where not tree.is_perfect
),

nodes as (
    select
        id,
        count,
        1 as length,
        extensions
    from steps
    where head_id = 0
    union all
    select
        steps.id,
        steps.count,
        nodes.length + 1 as length,
        nodes.extensions + steps.extensions as extensions
    from nodes
    inner join steps on nodes.id = steps.head_id
)

select
    length,
    extensions,
    {% if by_count %}count{% else %}0{% endif %} as count,
    count(*) as nodes
from nodes
group by all
