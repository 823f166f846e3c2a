-- The itemsets of one length, as they are stored.
{% if supersets %}
    select
        {{ item_list }} as items,
        {{ length }} as length,
        itemsets.count,
        itemsets.key,
        itemsets.left_out = 0 and coalesce(supersets.count, 0) < itemsets.count as is_closed,
        itemsets.left_out = 0 and supersets.count is null as is_maximal
    from {{ level }} as itemsets
    left join ({{ supersets }}) as supersets on itemsets.node = supersets.node
{% else %}
    select
        {{ item_list }} as items,
        {{ length }} as length,
        count,
        key,
        true as is_closed,
        true as is_maximal
    from {{ level }}
{% endif %}
