-- p-values corrected for the number of rules that were tested.
with ranked as (
    select
        *,
        count(*) over () as tested,
        row_number() over (order by p_value asc) as place
    from ({{ tested }})
)

select
    * exclude (total, tested, place),
    least(1, max((tested - place + 1) * p_value) over (order by place asc)) as p_holm,
    least(1, min(tested * p_value / place) over (order by place desc)) as p_bh
from ranked
