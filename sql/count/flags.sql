-- Closed and maximal, judged by the highest count among the supersets of one more item.
-- An itemset that is known not to be full has a superset of equal count.
with supersets as (
    select
        subset_key,
        max(count) as count
    from ({{ subsets }})
    group by subset_key
)

select
    listing.* exclude (is_full),  -- noqa: RF02
    listing.is_full and coalesce(supersets.count, 0) < listing.count as is_closed,
    listing.is_full and supersets.count is null as is_maximal
from {{ listing }} as listing
left join supersets on listing.key = supersets.subset_key
