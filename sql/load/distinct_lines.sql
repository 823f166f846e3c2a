-- A basket holds an item once, however often the source repeats it.
select distinct
    tid,
    item
from ({{ pairs }})
