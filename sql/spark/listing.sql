-- The candidates that are frequent over all the parts.
with totals as (
    select
        id,
        sum(count) as count
    from {{ counts }}
    group by id
)

select
    candidates.items,
    len(candidates.items)::integer as length,
    coalesce(candidates.count, totals.count)::bigint as count,
    candidates.key
from {{ candidates }} as candidates
left join totals on candidates.id = totals.id
where coalesce(candidates.count, totals.count) >= {{ min_count }}
