-- The frequent itemsets.
select
    {% if group_column %}
        group_value as {{ group_column }},
        baskets,
    {% endif %}
    items,
    length,
    count,
    count::double / {{ baskets }} as support,
    is_closed,
    is_maximal
from {{ listing }}
where {{ shown }}
