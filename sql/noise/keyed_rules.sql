-- Rules in the shape in which two minings are compared.
select
    [antecedent, consequent] as key,
    len(antecedent) + len(consequent) as length,
    count
from ({{ rules }})
