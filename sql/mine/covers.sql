-- The cover of a frequent itemset is the AND of its parents' covers. Empty blocks are dropped.
with nodes as materialized (
    select * from {{ level }}
    where not is_perfect
),

covers as materialized (
    select * from {{ covers }}
),

shared as (
    select
        nodes.head_id,
        nodes.last_item,
        nodes.count,
        nodes.id,
        head.block,
        {% for slot in slots %}
            head.w{{ slot }} & tail.w{{ slot }} as w{{ slot }},
        {% endfor %}
    from nodes
    left join covers as head on nodes.head_id = head.id
    left join covers as tail on nodes.tail_id = tail.id and head.block = tail.block
)

select * from shared
where coalesce(0::ubigint{% for slot in slots %} | w{{ slot }}{% endfor %}, 0) > 0
