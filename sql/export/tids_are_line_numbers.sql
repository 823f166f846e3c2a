-- Whether the tids run from 1 to N, as the lines of a file do, and how many lines they have.
select
    min(tid)::varchar = '1' and max(tid)::varchar = count(distinct tid)::varchar as in_step,
    count(*) as size
from ({{ lines }})
