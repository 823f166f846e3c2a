-- The main columns of some rules, with their p-values if they were tested.
select
    {% if group_column %}
        {{ group_column }},
        baskets,
    {% endif %}
    antecedent,
    consequent,
    count,
    support,
    confidence,
    {% if tested %}
        lift,
        p_value,
        p_holm,
        p_bh
    {% else %}
        lift
    {% endif %}
from {{ rules }}
