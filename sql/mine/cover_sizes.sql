-- First items with two frequent pairs or more, which it takes to make a triple, in tiers of like
-- count. More tiers waste fewer bits on the way, but each is a pass over the baskets.
with heads as (
    select head_id
    from {{ level }}
    where not is_perfect
    group by head_id
    having count(*) > 1
)

select
    min(items.rank) as first_rank,
    max(items.rank) as last_rank,
    (max(items.count) + 7) // 8 * 8 as bits
from heads
inner join {{ items }} as items on heads.head_id = items.rank
group by items.count > 4096
order by bits asc
