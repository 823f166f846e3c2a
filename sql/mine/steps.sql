-- The tree as steps from a node: to a child, or by a perfect extension, which stays at the node.
-- `place` orders a node's perfect extensions, so that each set of them is taken just once.
-- `extensions` is how many may come before the step, which therefore ends 2^extensions itemsets.
-- `is_last` says that no perfect extension can follow it at its node.
with perfect as materialized (
    select
        *,
        (row_number() over (partition by head_id order by last_item asc))::integer as place
    from ({{ tree }})
    where is_perfect
),

families as materialized (
    select
        head_id as id,
        max(place) as perfect
    from perfect
    group by head_id
)

select
    tree.head_id as from_node,
    tree.id as node,
    0 as place,
    tree.length,
    tree.inherited + coalesce(head.perfect, 0) as extensions,
    own.perfect is null as is_last,
    tree.count,
    tree.last_item
from ({{ tree }}) as tree
left join families as head on tree.head_id = head.id
left join families as own on tree.id = own.id
where not tree.is_perfect
union all
select
    perfect.head_id as from_node,
    perfect.head_id as node,
    perfect.place,
    perfect.length,
    perfect.inherited + perfect.place - 1 as extensions,
    perfect.place = families.perfect as is_last,
    perfect.count,
    perfect.last_item
from perfect
inner join families on perfect.head_id = families.id
