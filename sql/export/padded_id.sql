-- An id that a text file would not give back, since its cells are trimmed when read.
with ids as (
    select distinct unnest([tid::varchar, item::varchar]) collate "binary" as id
    from ({{ lines }})
)

select id
from ids
where id is distinct from {{ trimmed_id }}
order by id
limit 1
