-- Level 2 on sparse data: count the pairs that occur, with no list of candidates.
with counted as (
    select
        pair,
        count(*) as count
    from {{ occurrences }}
    group by pair
    having count(*) >= {{ min_count }}
)

select
    head.rank as head_id,
    (counted.pair % {{ stride }})::integer as last_item,
    counted.count,
    counted.count = head.count as is_perfect,
    2 as length,
    0 as inherited
from counted
inner join {{ items }} as head on counted.pair // {{ stride }} = head.rank
