-- Some rows, in a fixed order.
select *
from {{ rows }}
order by {{ ordering }}
{% if limit is not none %}limit {{ limit }}{% endif %}
