-- Support counting: a candidate's count is the number of bits that its parents' covers share.
-- An item that leaves the count unchanged is a perfect extension: it is noted, and not extended.
with counted as (
    select
        *,
        -- The UNNEST keeps the filter below from being pushed into the join, and computed twice.
        unnest([bit_count(cover)]) as count
    from ({{ candidates }})
)

select
    head_id,
    last_item,
    count,
    count = head_count as is_perfect,
    length,
    inherited,
    cover
from counted
where count >= {{ min_count }}
