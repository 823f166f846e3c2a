-- Moving an item to the consequent never raises confidence. So, as with itemsets, two confident
-- rules of one itemset whose consequents have the same prefix make one candidate.
with rules as materialized (
    select * from {{ level }}
)

select
    head.itemset_key,
    head.count,
    xor(head.prefix_key, head.last_key) as prefix_key,
    tail.last_key,
    xor(head.antecedent_key, tail.last_key) as antecedent_key
from rules as head
inner join rules as tail
    on
        head.itemset_key = tail.itemset_key
        and head.prefix_key = tail.prefix_key
        and head.last_key < tail.last_key
