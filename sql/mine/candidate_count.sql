-- How many candidates the join step would make before any pruning, or the bytes that they take.
with families as (
    select
        count(*) as siblings,
        {% if in_bytes %}max(octet_length(cover)) + {{ each }}{% else %}1{% endif %} as weight
    from {{ level }}
    where not is_perfect
    group by head_id
)

select coalesce(sum(siblings * (siblings - 1) // 2 * weight), 0)
from families
