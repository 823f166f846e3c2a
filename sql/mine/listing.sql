-- Unfolded itemsets as lists of the user's own items.
select
    list_value(
        {% for place in places %}
            {% if not loop.first %},{% endif %}

            dictionary.items[unfolded.item{{ place }}]
        {% endfor %}
    ){% if padded %}[:unfolded.length]{% endif %} as items,
    unfolded.length,
    unfolded.count,
    unfolded.key
    {% if flags %}, unfolded.is_full{% endif %}

from {{ stage }} as unfolded
cross join dictionary
where unfolded.length > 0
