-- The items that occur in any rule.
select distinct unnest(antecedent || consequent) as item
from {{ rules }}
