-- Each observed rule, with its measures worked out from the estimated true counts.
select
    rules.antecedent,
    rules.consequent,
    rules.count,
    both_sides.estimate,
    rules.count::double / rules.antecedent_count as confidence,
    least(1, both_sides.estimate / antecedent.estimate) as corrected_confidence,
    rules.count::double * {{ baskets }} / rules.antecedent_count / rules.consequent_count as lift,
    rules.count::double * {{ true_baskets }} / rules.antecedent_count / rules.consequent_count
        as corrected_lift
from {{ rules }} as rules
inner join {{ estimates }} as both_sides
    on
        len(rules.antecedent) + len(rules.consequent) = both_sides.length
        and rules.count = both_sides.count
inner join {{ estimates }} as antecedent
    on len(rules.antecedent) = antecedent.length and rules.antecedent_count = antecedent.count
