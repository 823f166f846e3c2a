-- Whatever some part found. If they all did, its count is known already.
select
    row_number() over () as id,
    {{ items }} as items,
    key::uhugeint as key,
    case when sum(baskets) = {{ baskets }} then sum(count) end as count
from {{ found }}
group by key
