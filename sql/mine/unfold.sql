-- The itemsets one step longer. Codes stay in columns, where the new one is cheaply sorted in.
select
    steps.node,
    steps.passed,
    shorter.left_out + steps.left_out as left_out,
    steps.count,
    xor(shorter.key, steps.key) as key,
    {% for place in places %}
        {% if loop.first %}
            least(shorter.item1, steps.code) as item1,
        {% elif loop.last %}
            greatest(shorter.item{{ loop.previtem }}, steps.code) as item{{ place }}
        {% else %}
            least(shorter.item{{ place }}, greatest(shorter.item{{ loop.previtem }}, steps.code))
                as item{{ place }},
        {% endif %}
    {% endfor %}
from {{ shorter }} as shorter
inner join {{ steps }} as steps on shorter.node = steps.from_node
where steps.passed = 0 or steps.passed > shorter.passed
