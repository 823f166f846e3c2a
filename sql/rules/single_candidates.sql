-- The first candidates: each item of an itemset as its consequent.
select
    key as itemset_key,
    count,
    0::uhugeint as prefix_key,
    item_key as last_key,
    subset_key as antecedent_key
from ({{ subsets }})
