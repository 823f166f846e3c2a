-- The items that a method needs to know of, numbered in their own order.
select
    vocabulary.*,
    row_number() over (order by vocabulary.item asc) - 1 as code
from {{ vocabulary }} as vocabulary
where
    vocabulary.count >= {{ min_count }}
    or vocabulary.item in (select members.item from {{ members }} as members)
