-- Support counting: a candidate's count is the number of bits that its parents' covers share.
-- An item that leaves the count unchanged is a perfect extension: it is noted, and not extended.
with counted as (
    select
        candidates.head_id,
        candidates.tail_id,
        any_value(candidates.last_item) as last_item,
        any_value(candidates.head_count) as head_count,
        sum(
            0::smallint
            {% for slot in slots %}
                + bit_count(head.w{{ slot }} & tail.w{{ slot }})
            {% endfor %}
        )::bigint as count
    from ({{ candidates }}) as candidates
    left join {{ covers }} as head on candidates.head_id = head.id
    left join {{ covers }} as tail on candidates.tail_id = tail.id and head.block = tail.block
    group by candidates.head_id, candidates.tail_id
)

select
    ({{ last_id }} + row_number() over ())::integer as id,
    head_id,
    tail_id,
    last_item,
    count,
    count = head_count and {{ fold }} as is_perfect
from counted
where count >= {{ min_count }}
