-- A row for each item of each itemset.
select
    id,
    len(items) as length,
    unnest(items) as item
from {{ itemsets }}
