-- Each item with its count and its text, which is how users name it.
select
    item,
    item::varchar collate "binary" as text,
    count(*) as count
from {{ lines }}
group by item
