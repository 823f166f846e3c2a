-- Every itemset. One statement is quicker than a table for each stage.
-- The dictionary has the items and their keys by code.
with recursive dictionary as materialized (
    select
        list(item order by code asc) as items,
        list(key order by code asc) as keys
    from {{ items }}
)

{% for stage, query in stages %}
    , {{ stage }} as materialized (
        {{ query }}
    )
{% endfor %}

select * from ({{ listing }})
