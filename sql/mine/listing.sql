-- The itemsets of one length, for work that needs no flags.
select
    {{ code_list }} as items,
    {{ length }} as length,
    count,
    key
from {{ level }}
