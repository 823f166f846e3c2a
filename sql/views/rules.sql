-- Every measure of a rule, from its stored counts. One that would be 0/0 is NULL, unless
-- its usual definition says otherwise.
with cells as (
    select
        *,
        {{ baskets }}::double as total,
        (antecedent_count - count)::double as antecedent_only,
        (consequent_count - count)::double as consequent_only,
        ({{ baskets }} - antecedent_count - consequent_count + count)::double as neither,
        (antecedent_count * consequent_count)::double as product,
        (count * {{ baskets }} - antecedent_count * consequent_count)::double as excess
    from {{ rules }}
)

select
    {% if group_column %}
        group_value as {{ group_column }},
        baskets,
    {% endif %}
    antecedent,
    consequent,
    count,
    antecedent_count,
    consequent_count,
    count / total as support,
    count::double / antecedent_count as confidence,
    count * total / product as lift,
    excess / (total * total) as leverage,
    case
        when antecedent_only = 0 then 'infinity'::double
        else antecedent_count * (total - consequent_count) / (total * antecedent_only)
    end as conviction,
    antecedent_count / total as antecedent_support,
    consequent_count / total as consequent_support,
    case
        when excess = 0 then 0
        else
            excess
            / greatest(count * (total - antecedent_count), antecedent_count * consequent_only)
    end as zhangs_metric,
    count / (total - neither) as jaccard,
    case
        when consequent_count = total then 0
        else excess / (antecedent_count * (total - consequent_count))
    end as certainty,
    (count::double / antecedent_count + count::double / consequent_count) / 2 as kulczynski,
    count / sqrt(product) as cosine,
    case
        when antecedent_only * consequent_only > 0
            then count * neither / (antecedent_only * consequent_only)
        when neither > 0 then 'infinity'::double
    end as odds_ratio,
    total * excess * excess
    / nullif(product * (total - antecedent_count) * (total - consequent_count), 0)
        as chi_squared
from cells
