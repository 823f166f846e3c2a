-- One part's share of the totals.
select
    count(distinct tid) as baskets,
    count(*) as lines,
    bit_xor(hash(hash(hash(tid), item))) as digest,
    concat(typeof(first(tid)), typeof(first(item))) as kinds
from {{ lines }}
