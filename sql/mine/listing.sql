-- The itemsets of one length, for work that needs no flags.
select
    {{ item_list }} as items,
    {{ length }} as length,
    count,
    key
from {{ level }}
