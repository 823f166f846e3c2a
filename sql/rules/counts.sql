-- The rules as they are stored: two sides and three counts.
with rules as materialized (
    {% for level in levels %}
        {% if not loop.first %}union all{% endif %}

        select
            antecedent_key,
            xor(prefix_key, last_key) as consequent_key,
            count
        from {{ level }}
    {% endfor %}
)

select
    {% if grouped %}
        antecedent.group_value,
        antecedent.baskets,
    {% endif %}
    antecedent.items as antecedent,
    consequent.items as consequent,
    rules.count,
    antecedent.count as antecedent_count,
    consequent.count as consequent_count
from rules
left join {{ listing }} as antecedent on rules.antecedent_key = antecedent.key
left join {{ listing }} as consequent on rules.consequent_key = consequent.key
