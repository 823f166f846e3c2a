-- Apriori's join step: two frequent itemsets with the same prefix make one candidate.
-- Its prune step: the two last items must be a frequent pair.
with nodes as materialized (
    select
        id,
        head_id,
        last_item,
        count
    from {{ level }}
    where not is_perfect
)

select
    head.id as head_id,
    tail.id as tail_id,
    tail.last_item,
    head.count as head_count
from nodes as head
inner join nodes as tail
    on head.head_id = tail.head_id and head.last_item < tail.last_item
{% if pairs %}
    semi join ({{ pairs }}) as pairs
        on head.last_item::bigint * {{ stride }} + tail.last_item
            = pairs.head_id::bigint * {{ stride }} + pairs.last_item
{% endif %}
