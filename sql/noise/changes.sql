-- For each cell and length, the patterns that noise kept, lost and gained. A pattern can be gained
-- because emptied baskets lower the minimum count, or because a confidence has risen.
with counts as (
    select
        coalesce(clean.length, noisy.length) as length,
        coalesce(clean.count, 0) as clean_count,
        coalesce(noisy.count, 0) as noisy_count,
        count(*) as patterns
    from {{ clean }} as clean
    full join {{ noisy }} as noisy on clean.key = noisy.key
    group by all
),

judged as (
    select
        cells.cell,
        counts.length,
        counts.patterns,
        counts.clean_count >= cells.clean_min_count as was_found,
        counts.noisy_count >= cells.min_count as is_found
    from counts
    cross join ({{ cells }}) as cells
)

select
    cell,
    length,
    sum(if(was_found and is_found, patterns, 0))::bigint as kept,
    sum(if(was_found and not is_found, patterns, 0))::bigint as lost,
    sum(if(is_found and not was_found, patterns, 0))::bigint as gained
from judged
where was_found or is_found
group by cell, length
order by cell asc, length asc
