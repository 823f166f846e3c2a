-- Itemsets as lists, without the places that they have not filled, and without the empty one.
select
    {% if padded %}
        list_slice({{ item_list }}, 1, length) as items,
    {% else %}
        {{ item_list }} as items,
    {% endif %}
    length,
    count,
    key,
    is_full
from ({{ decoded }})
where length > 0
