-- Rows from Python, a JSON array of text for each column: long lists of literals are slow to parse.
select
    {% for name, kind, column in columns %}
        unnest(from_json({{ column }}, '["varchar"]'))::{{ kind }} as {{ name }},
    {% endfor %}
