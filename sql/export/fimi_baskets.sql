-- A basket a line, with spaces between its items.
select string_agg(item::varchar, ' ' order by item) as basket
from ({{ lines }})
group by tid
order by tid
