-- One coin for each line, from the seed and the line alone, so that neither row order nor threads
-- matter. DuckDB's own hash() gives correlated coins. The length keeps ids with a | apart.
select
    tid,
    item,
    md5_number_lower(concat_ws('|', {{ seed }}, length(tid::varchar), tid, item)) as coin
from {{ lines }}
