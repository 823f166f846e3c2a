-- N, the number of lines, and a fingerprint that does not depend on their order.
select
    count(distinct tid) as baskets,
    count(*) as lines,
    md5(
        concat(bit_xor(hash(hash(hash(tid), item))), typeof(first(tid)), typeof(first(item)))
    ) as fingerprint
from {{ lines }}
