-- Each basket as a line of text, with spaces between its items.
select
    tid,
    string_agg(item::varchar, ' ' order by item) as basket
from {{ lines }}
group by tid
