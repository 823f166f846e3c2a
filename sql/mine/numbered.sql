-- A level's rows with ids that follow those of the earlier levels.
select
    ({{ last_id }} + 1 + rowid - (select min(rowid) from {{ level }}))::integer as id,
    *
from {{ level }}
