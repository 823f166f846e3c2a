{# Stand-ins that let sqlfluff parse the calls to sql/macros.jinja. #}
{% macro each_subset(start, parts) %}each_subset({{ start }}, {{ parts }}){% endmacro %}
{% macro without_places(elements, omitted) %}without({{ elements }}, {{ omitted }}){% endmacro %}
{% macro places_of_odd(numbers) %}places_of_odd({{ numbers }}){% endmacro %}
