-- The itemsets as they are stored.
{% for level, places in levels %}
    {% if not loop.first %}union all{% endif %}

    select
        list_value(item1{% for place in places[1:] %}, item{{ place }}{% endfor %}) as items,
        {{ loop.index }} as length,
        count,
        key
    from {{ level }}
{% endfor %}
