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
order by {{ above_chance }} desc, confidence desc, 1 asc, 2 asc, 3 asc
limit {{ limit }}
