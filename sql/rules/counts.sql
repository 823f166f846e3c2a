-- The rules as they are stored: two sides and three counts.
with rules as materialized (
    {% for level in levels %}
        {% if not loop.first %}union all{% endif %}

        select
            antecedent_id,
            consequent_id,
            count
        from {{ level }}
    {% endfor %}
)

select
    antecedent.items as antecedent,
    consequent.items as consequent,
    rules.count,
    antecedent.count as antecedent_count,
    consequent.count as consequent_count
from rules
left join {{ itemsets }} as antecedent on rules.antecedent_id = antecedent.id
left join {{ itemsets }} as consequent on rules.consequent_id = consequent.id
