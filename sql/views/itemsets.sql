-- The frequent itemsets.
select
    items,
    length,
    count,
    count::double / {{ baskets }} as support,
    is_closed,
    is_maximal
from {{ listing }}
