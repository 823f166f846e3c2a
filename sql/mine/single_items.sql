-- The frequent items as the roots of the search tree. A root's id is its rank.
select
    rank as id,
    0 as head_id,
    rank as last_item,
    count,
    false as is_perfect,
    1 as length,
    0 as inherited
from {{ items }}
