-- The itemsets one step longer. Codes stay in columns, where the new one is cheaply sorted in.
-- An itemset is full if it leaves out no perfect extension, or has no room for one.
select
    steps.node,
    steps.passed,
    shorter.length + 1 as length,
    (steps.is_last and steps.length + steps.extensions = shorter.length + 1)
    or shorter.length + 1 = {{ longest }} as is_full,
    steps.count,
    xor(shorter.key, steps.key) as key,
    if(steps.code < shorter.item1, steps.code, shorter.item1) as item1
    {% for place in places %}
        {% if not loop.first %}
            , case
                when steps.code < shorter.item{{ loop.previtem }}
                    then shorter.item{{ loop.previtem }}
                when steps.code < shorter.item{{ place }} then steps.code
                else shorter.item{{ place }}
            end as item{{ place }}
        {% endif %}
    {% endfor %}
from {{ shorter }} as shorter
inner join {{ steps }} as steps
    on
        shorter.node = steps.from_node
        and if(steps.passed = 0, 2147483647, steps.passed) > shorter.passed
where shorter.length < {{ longest }}
