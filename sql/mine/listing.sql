-- The itemsets of one length, as they are stored.
select
    list_value(item1{% for place in places[1:] %}, item{{ place }}{% endfor %}) as items,
    {{ length }} as length,
    itemsets.count,
    itemsets.key,
    {% if supersets %}
        itemsets.left_out = 0 and coalesce(supersets.count, 0) < itemsets.count as is_closed,
        itemsets.left_out = 0 and supersets.count is null as is_maximal
    from {{ level }} as itemsets
    left join ({{ supersets }}) as supersets on itemsets.node = supersets.node
    {% else %}
        true as is_closed,
        true as is_maximal
    from {{ level }} as itemsets
    {% endif %}
