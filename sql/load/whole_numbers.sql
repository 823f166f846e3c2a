-- For each id column: does it read back unchanged as an integer, in every row that makes a line?
select
    {% for id in ids %}
        bool_and(try_cast({{ id }} as bigint)::varchar is not distinct from {{ id }})
        {% if not loop.last %},{% endif %}
    {% endfor %}
from {{ rows }}
where
    true
    {% for id in ids %}
        and {{ id }} is not null
    {% endfor %}
