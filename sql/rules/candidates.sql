-- Moving an item to the consequent never raises confidence. So, as with itemsets, two confident
-- rules of one itemset whose consequents have the same prefix make one candidate.
with rules as materialized (
    select * from {{ level }}
)

select
    head.itemset_id,
    head.count,
    head.consequent_id as prefix_id,
    tail.last_item,
    tail.last_key,
    xor(head.consequent_key, tail.last_key) as consequent_key,
    xor(head.antecedent_key, tail.last_key) as antecedent_key
from rules as head
inner join rules as tail
    on
        head.itemset_id = tail.itemset_id
        and head.prefix_id = tail.prefix_id
        and head.last_item < tail.last_item
