-- Closed and maximal, judged within a listing that holds every subset of its itemsets.
with supersets as (
    select
        subset_key,
        max(count) as count
    from ({{ subsets }})
    group by subset_key
)

select
    listing.*,
    coalesce(supersets.count, 0) < listing.count as is_closed,
    supersets.count is null as is_maximal
from {{ listing }} as listing
left join supersets on listing.key = supersets.subset_key
