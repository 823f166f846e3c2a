-- The rows of a view that meet some conditions, in a fixed order.
select *
from {{ view }}
where
    true
    {% for condition in conditions %}
        and ({{ condition }})
    {% endfor %}
order by {{ ordering }}
{% if limit is not none %}limit {{ limit }}{% endif %}
