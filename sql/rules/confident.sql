-- The candidates that meet the minimum confidence, compared in whole numbers.
-- An empty antecedent matches no itemset, and so makes no rule.
select candidates.*
from ({{ candidates }}) as candidates
left join {{ listing }} as antecedent on candidates.antecedent_key = antecedent.key
where
    coalesce(
        candidates.count::{{ product_type }} * {{ confidence.denominator }}
        >= antecedent.count::{{ product_type }} * {{ confidence.numerator }},
        false
    )
{% if most %}limit {{ most }}{% endif %}
