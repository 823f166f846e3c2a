-- Support counting where covers come in blocks: a candidate's count is summed over them.
with counted as (
    select
        head_id,
        tail_id,
        last_item,
        head_count,
        length,
        inherited,
        sum(bit_count(cover))::bigint as count
    from ({{ candidates }})
    group by all
)

select
    head_id,
    tail_id,
    last_item,
    count,
    count = head_count as is_perfect,
    length,
    inherited
from counted
where count >= {{ min_count }}
