-- Support counting: a candidate's count is the number of bits that its parents' covers share.
-- An item that leaves the count unchanged is a perfect extension: it is noted, and not extended.
with blocks as (
    select
        head_id,
        tail_id,
        last_item,
        head_count,
        0::smallint{% for slot in slots %} + bit_count(w{{ slot }}){% endfor %} as count
    from ({{ candidates }})
),

frequent as materialized (
    select
        head_id,
        tail_id,
        last_item,
        head_count,
        sum(count)::bigint as count
    from blocks
    group by all
    having sum(count) >= {{ min_count }}
)

select
    ({{ last_id }} + row_number() over ())::integer as id,
    head_id,
    tail_id,
    last_item,
    count,
    count = head_count as is_perfect
from frequent
