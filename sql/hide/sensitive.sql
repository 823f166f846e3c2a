-- Each pattern as it was given, in the data's own items, with what was measured of it.
with sides as (
    select * from {{ sides }}
)

select
    facts.pattern,
    whole.items,
    antecedent.items as antecedent,
    consequent.items as consequent,
    facts.* exclude (id, pattern)  -- noqa: RF02
from {{ facts }} as facts
left join sides as whole on facts.id * 3 = whole.id
left join sides as antecedent on facts.id * 3 + 1 = antecedent.id
left join sides as consequent on facts.id * 3 + 2 = consequent.id
order by facts.id asc
