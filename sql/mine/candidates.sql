-- Apriori's join step: two frequent itemsets with the same prefix make one candidate, here a
-- block at a time. Its prune step: the two last items must be a frequent pair.
with covers as materialized (
    select * from {{ covers }}
)

select
    head.id as head_id,
    tail.id as tail_id,
    tail.last_item,
    head.count as head_count,
    {% for slot in slots %}
        head.w{{ slot }} & tail.w{{ slot }} as w{{ slot }},
    {% endfor %}
from covers as head
inner join covers as tail
    on head.head_id = tail.head_id and head.block = tail.block and head.last_item < tail.last_item
{% if pairs %}
    semi join ({{ pairs }}) as pairs
        on head.last_item::{{ key_type }} * {{ stride }} + tail.last_item
            = pairs.head_id::{{ key_type }} * {{ stride }} + pairs.last_item
{% endif %}
