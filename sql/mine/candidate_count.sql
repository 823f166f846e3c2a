-- How many candidates the join step would make, before any pruning.
with families as (
    select count(*) as siblings
    from {{ level }}
    where not is_perfect
    group by head_id
)

select coalesce(sum(siblings * (siblings - 1) // 2), 0)
from families
