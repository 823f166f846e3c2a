-- Each group and its own N.
select
    {{ group_of_tid }} as group_value,
    count(distinct tid) as baskets
from {{ lines }}
group by group_value
