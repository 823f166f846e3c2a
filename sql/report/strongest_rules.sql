-- The rules that are in the most baskets beyond those that chance would give them.
select
    {{ group_value }}::varchar as group_value,
    antecedent::varchar[] as antecedent,
    consequent::varchar[] as consequent,
    count,
    confidence,
    consequent_support,
    lift
from {{ rules }}
where lift > 1
order by
    {{ above_chance }} desc,
    len(antecedent) + len(consequent) asc,
    confidence desc,
    group_value asc,
    antecedent asc,
    consequent asc
limit {{ limit }}
