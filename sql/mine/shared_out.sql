-- A small table's rows, shared out among the threads. DuckDB scans a row group on one thread,
-- however much work each row leads to, but scans a CTE with two readers on all of them.
with small as materialized (
    select * from {{ rows }}
),

second_reader as (
    select count(*) as size from small
)

select small.*
from small
cross join second_reader
