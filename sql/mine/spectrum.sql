-- The steps by length, count and the perfect extensions that they may be joined by.
-- A step with e of those stands for 2^e itemsets, so this counts them all without listing any.
select
    length,
    extensions,
    if({{ by_count }}, count, 0) as count,
    count(*) as steps
from {{ steps }}
group by all
