-- The one table of an exported database.
create table lines as
select
    tid,
    item
from read_parquet({{ path }}, hive_partitioning = false)
