-- Every table and view, and whether its bare name finds it, in DuckDB's order of search.
with relations as (
    select
        database_name,
        schema_name,
        table_name
    from duckdb_tables()
    union all
    select
        database_name,
        schema_name,
        view_name
    from duckdb_views()
    where not internal
),

search_path as (
    select string_split(replace(lower(current_setting('search_path')), '"', ''), ',') as places
)

select
    relations.database_name,
    relations.schema_name,
    relations.table_name,
    in_search_path(relations.database_name, relations.schema_name) as on_path
from relations
cross join search_path
order by
    relations.database_name = 'temp' desc,
    coalesce(
        list_position(
            search_path.places, lower(relations.database_name || '.' || relations.schema_name)
        ),
        list_position(search_path.places, lower(relations.schema_name))
    ) asc nulls last,
    relations.database_name = current_database() desc
