-- Levels of the search as one tree: a row is its head's itemset and one more item.
{% for level in levels %}
    {% if not loop.first %}union all{% endif %}

    select
        id,
        head_id,
        last_item,
        count,
        is_perfect,
        length,
        inherited
    from {{ level }}
{% endfor %}
