-- Every measure of a rule, from its stored counts. One that would be 0/0 is NULL, unless
-- its usual definition says otherwise.
with cells as (
    select
        *,
        {{ baskets }}::double as baskets,
        (antecedent_count - count)::double as antecedent_only,
        (consequent_count - count)::double as consequent_only,
        ({{ baskets }} - antecedent_count - consequent_count + count)::double as neither,
        (antecedent_count * consequent_count)::double as product,
        (count * {{ baskets }} - antecedent_count * consequent_count)::double as excess
    from {{ rules }}
)

select
    antecedent,
    consequent,
    count,
    antecedent_count,
    consequent_count,
    count / baskets as support,
    count::double / antecedent_count as confidence,
    count * baskets / product as lift,
    excess / (baskets * baskets) as leverage,
    case
        when antecedent_only = 0 then 'infinity'::double
        else antecedent_count * (baskets - consequent_count) / (baskets * antecedent_only)
    end as conviction,
    antecedent_count / baskets as antecedent_support,
    consequent_count / baskets as consequent_support,
    case
        when excess = 0 then 0
        else
            excess
            / greatest(count * (baskets - antecedent_count), antecedent_count * consequent_only)
    end as zhangs_metric,
    count / (baskets - neither) as jaccard,
    case
        when consequent_count = baskets then 0
        else excess / (antecedent_count * (baskets - consequent_count))
    end as certainty,
    (count::double / antecedent_count + count::double / consequent_count) / 2 as kulczynski,
    count / sqrt(product) as cosine,
    case
        when antecedent_only * consequent_only > 0
            then count * neither / (antecedent_only * consequent_only)
        when neither > 0 then 'infinity'::double
    end as odds_ratio,
    baskets * excess * excess
    / nullif(product * (baskets - antecedent_count) * (baskets - consequent_count), 0)
        as chi_squared
from cells
