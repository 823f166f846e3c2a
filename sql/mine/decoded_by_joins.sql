-- Unfolded itemsets in the user's own items, where those are too many for the dictionary.
select
    {% for place in places %}
        at{{ place }}.item as item{{ place }},
    {% endfor %}
    coded.length,
    coded.count,
    coded.key,
    coded.is_full
from {{ itemsets }} as coded
{% for place in places %}
    left join {{ items }} as at{{ place }} on coded.item{{ place }} = at{{ place }}.code
{% endfor %}
