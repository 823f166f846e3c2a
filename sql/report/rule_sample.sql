-- A sample of the rules that is the same every time, with the highest lift last.
with picked as (
    select
        support,
        confidence,
        lift
    from {{ rules }}
    order by hash(antecedent, consequent, count) asc, lift asc, support asc, confidence asc
    limit {{ limit }}
)

select *
from picked
order by lift asc, support asc, confidence asc
