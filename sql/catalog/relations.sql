-- The tables and views in one schema. A failed probe would abort the caller's transaction.
select table_name
from duckdb_tables()
where database_name = {{ home.database }} and lower(schema_name) = {{ home.schema }}
union all
select view_name
from duckdb_views()
where database_name = {{ home.database }} and lower(schema_name) = {{ home.schema }}
