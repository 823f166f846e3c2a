-- The itemsets one step longer. Codes stay in columns, where the new one is cheaply sorted in.
-- An itemset is full if it leaves out no perfect extension, or has no room for one.
select
    {% for place in places %}
        case
            {% if not loop.first %}
                when steps.code < shorter.item{{ loop.previtem }}
                    then shorter.item{{ loop.previtem }}
            {% endif %}
            when steps.code < shorter.item{{ place }} then steps.code
            else shorter.item{{ place }}
        end as item{{ place }},
    {% endfor %}
    steps.node,
    steps.place,
    shorter.length + 1 as length,
    (steps.is_last and steps.length + steps.extensions = shorter.length + 1)
    or shorter.length + 1 = {{ longest }} as is_full,
    steps.count,
    xor(shorter.key, steps.key) as key
from {{ itemsets }} as shorter
inner join {{ steps }} as steps
    on
        shorter.node = steps.from_node
        -- A child, or a later perfect extension. A comparison is quicker here than an OR.
        and if(steps.place = 0, 2147483647, steps.place) > shorter.place
where shorter.length < {{ longest }}
