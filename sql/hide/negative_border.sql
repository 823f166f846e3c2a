-- What a partner sees by mining lower: infrequent itemsets whose subsets are all frequent.
with below as materialized (
    select * from {{ listing }}
    where count < {{ min_count }}
),

not_minimal as (
    select subsets.key
    from ({{ subsets }}) as subsets
    semi join below on subsets.subset_key = below.key
)

select
    below.items,
    below.count
from below
anti join not_minimal on below.key = not_minimal.key
