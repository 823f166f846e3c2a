-- A share of the closed itemsets as lists: the items of every step at the nodes on their paths.
with members as (
    select
        closed.key,
        closed.count,
        closed.is_maximal,
        unnest(closed.path) as node
    from {{ closed }} as closed
    where hash(closed.node) between {{ lowest }}::ubigint and {{ highest }}::ubigint
)

select
    list_sort(list(items.item), 'asc') as items,
    count(*)::integer as length,
    members.count,
    members.key,
    true as is_closed,
    members.is_maximal
from members
inner join {{ steps }} as steps on members.node = steps.node
inner join {{ items }} as items on steps.code = items.code
group by members.key, members.count, members.is_maximal
