-- A share of the baskets, each with all its lines.
select
    tid,
    item
from {{ lines }}
where hash(tid) % {{ pieces }} = {{ piece }}
