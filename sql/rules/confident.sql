-- The candidates that meet the minimum confidence, compared in whole numbers.
-- An empty antecedent matches no itemset, and so makes no rule.
with confident as (
    select
        candidates.*,
        antecedent.id as antecedent_id
    from ({{ candidates }}) as candidates
    left join {{ itemsets }} as antecedent on candidates.antecedent_key = antecedent.key
    where coalesce(
        candidates.count::{{ product_type }} * {{ confidence.denominator }}
        >= antecedent.count::{{ product_type }} * {{ confidence.numerator }},
        false
    )
    {% if most %}limit {{ most }}{% endif %}
)

select
    confident.*,
    consequent.id as consequent_id
from confident
left join {{ itemsets }} as consequent on confident.consequent_key = consequent.key
