-- Lost and ghost patterns of both kinds, in one shape.
with effects as (
    select * from {{ itemsets }}
    {% if rules %}
        union all by name
        select * from {{ rules }}
    {% else %}
        union all by name
        select
            items as antecedent,
            items as consequent
        from {{ itemsets }}
        where false
    {% endif %}
)

select
    effect,
    items,
    antecedent,
    consequent,
    count_before,
    count_after
from effects
order by all asc
