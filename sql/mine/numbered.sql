-- A level's rows, with ids that follow those of the earlier levels.
select
    (rowid + {{ id_offset }})::integer as id,
    *
from {{ level }}
