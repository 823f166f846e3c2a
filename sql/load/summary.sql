-- N, the number of lines, and a fingerprint that does not depend on their order.
select
    count(distinct tid) as baskets,
    count(*) as lines,
    md5(
        concat(sum(hash(hash(tid), item)), any_value(typeof(tid)), any_value(typeof(item)))
    ) as fingerprint
from {{ lines }}
