-- Every itemset, a length at a time. One statement is quicker than a table for each length.
with
{% for level, query in levels %}
    {% if not loop.first %},{% endif %}

    {{ level }} as materialized (
        select * from ({{ query }})
    )
{% endfor %}

select * from ({{ listings }})
