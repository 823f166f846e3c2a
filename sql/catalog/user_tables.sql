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
)

select
    database_name,
    schema_name,
    table_name,
    in_search_path(database_name, schema_name) as on_path
from relations
order by
    database_name = 'temp' desc,
    list_position(current_schemas(true), schema_name) asc nulls last,
    database_name = current_database() desc
