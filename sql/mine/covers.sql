-- An itemset's cover is a string of bits, one for each basket that it could be in. Its length must
-- be a constant here, so first items of like counts share one. A very long cover comes in blocks.
with occurrences as materialized ({{ occurrences }}),

covers as (
    {% for first, last, bits in sizes %}
        {% if not loop.first %}union all{% endif %}

        select
            id,
            {% if in_blocks %}
                basket // {{ bits }} as block,
                bitstring_agg(basket % {{ bits }}, 0, {{ bits }} - 1) as cover
            {% else %}
                bitstring_agg(basket, 0, {{ bits }} - 1) as cover
            {% endif %}
        from occurrences
        where first_item between {{ first }} and {{ last }}
        group by all
    {% endfor %}
)

select
    covers.*,
    nodes.head_id,
    nodes.last_item,
    nodes.count,
    nodes.is_perfect
from covers
inner join {{ level }} as nodes on covers.id = nodes.id
