-- Apriori's join step: two frequent itemsets with the same prefix make one candidate.
-- Its prune step, where pairs were counted apart: the last two items must be a frequent pair.
with families as (
    select
        head_id,
        count(*)::integer as perfect
    from {{ level }}
    where is_perfect
    group by head_id
),

nodes as materialized (
    select
        covers.*,
        covers.inherited + coalesce(families.perfect, 0) as extensions
    from {{ covers }} as covers
    left join families on covers.head_id = families.head_id
    where not covers.is_perfect
)

select
    head.id as head_id,
    tail.id as tail_id,
    tail.last_item,
    head.count as head_count,
    head.length + 1 as length,
    head.extensions as inherited,
    head.cover & tail.cover as cover
from nodes as head
inner join nodes as tail
    on
        head.head_id = tail.head_id and head.last_item < tail.last_item
        {% if in_blocks %}and head.block = tail.block{% endif %}

{% if pairs %}
    semi join ({{ pairs }}) as pairs
        on
            head.last_item::{{ key_type }} * {{ stride }} + tail.last_item
            = pairs.head_id::{{ key_type }} * {{ stride }} + pairs.last_item
{% endif %}
