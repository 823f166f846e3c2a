-- The frequent itemsets that hold no sensitive pattern. Those with no such superset are the border.
with protected as materialized (
    select listing.*
    from {{ listing }} as listing
    anti join ({{ holders }}) as holders on listing.key = holders.key
    where listing.count >= {{ min_count }}
)

select
    (row_number() over (order by length asc, items asc) - 1)::integer as id,
    items,
    length,
    count,
    key not in (select subsets.subset_key from ({{ subsets }}) as subsets) as is_border
from protected
