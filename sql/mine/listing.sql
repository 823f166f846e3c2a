-- The itemsets of one length, for work that needs no flags.
select
    {{ codes }} as items,
    {{ length }} as length,
    count,
    key
from {{ level }}
