-- A share of the baskets, each with all its lines. On an equality, the planner would expect
-- next to no rows, and build its hash tables on these.
select
    tid,
    item
from {{ lines }}
where hash(tid) between {{ lowest }}::ubigint and {{ highest }}::ubigint
