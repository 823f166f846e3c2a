-- One order for any input, so that a file shows nothing of how its lines were edited.
select
    tid,
    item
from ({{ lines }})
order by tid, item
