-- A few rows from Python, with their types stated so that none or NULL has a type too.
select
    {% for name, kind, column in columns %}
        unnest({{ column }}::{{ kind }}[]) as {{ name }},
    {% endfor %}
