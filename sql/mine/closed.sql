-- The closed itemsets, straight from the folded nodes. If a full itemset has a frequent superset,
-- or one of equal count, it has such a one that is full too, with one more item on its path.
with members as (
    select
        key,
        count,
        unnest(path) as node
    from {{ paths }}
),

supersets as (
    select
        shorter.node,
        max(members.count) as count
    from members
    inner join {{ steps }} as steps on members.node = steps.node and steps.place = 0
    inner join {{ paths }} as shorter on xor(members.key, steps.key) = shorter.key
    group by shorter.node
)

select
    paths.*,
    supersets.count is null as is_maximal
from {{ paths }} as paths
left join supersets on paths.node = supersets.node
where coalesce(supersets.count, 0) < if({{ maximal }}, 1, paths.count)
