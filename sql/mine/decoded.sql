-- Unfolded itemsets in the user's own items, by the dictionary of unfolded.sql.
select
    {% for place in places %}
        dictionary.items[coded.item{{ place }}] as item{{ place }},
    {% endfor %}
    coded.length,
    coded.count,
    coded.key,
    coded.is_full
from {{ itemsets }} as coded
cross join dictionary
