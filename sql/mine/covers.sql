-- An itemset's cover is a string of bits, one for each basket that it could be in. It is made at
-- a constant length, then cut to that of its first item's baskets. A very long one comes in blocks.
-- Each piece of the baskets has blocks of its own.
with covers as (
    {% for bits, occurrences in tiers %}
        {% if not loop.first %}union all{% endif %}

        select
            id,
            {% if in_blocks %}
                {{ first_block }}::bigint + basket // {{ bits }} as block,
                bitstring_agg(basket % {{ bits }}, 0, {{ bits }} - 1) as cover
            {% else %}
                bitstring_agg(basket, 0, {{ bits }} - 1) as cover
            {% endif %}
        from ({{ occurrences }})
        group by all
    {% endfor %}
)

select
    nodes.*,
    {% if in_blocks %}
        covers.block,
        covers.cover
    {% else %}
        case
            when head.rank is null then covers.cover
            else array_slice(covers.cover::blob, 1, (head.count + 7) // 8)::bit
        end as cover
    {% endif %}
from covers
inner join {{ level }} as nodes on covers.id = nodes.id
left join {{ items }} as head on nodes.head_id = head.rank
