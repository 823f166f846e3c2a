-- Closed and maximal, judged by the highest count among the supersets of one more item.
-- An itemset that is not full has a superset of equal count.
with supersets as (
    select
        subset_key,
        max(count) as count
    from ({{ subsets }})
    group by subset_key
)

select
    {% if folded %}
        listing.* exclude (listing.is_full),
    {% else %}
        listing.*,
    {% endif %}
    {% if folded %}listing.is_full and{% endif %}

    coalesce(supersets.count, 0) < listing.count as is_closed,
    {% if folded %}listing.is_full and{% endif %}

    supersets.count is null as is_maximal
from {{ listing }} as listing
left join supersets on listing.key = supersets.subset_key
