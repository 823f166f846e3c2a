-- A row for each item of a FIMI or SPMF file, with the number of its line.
with words as (
    select
        line_number::varchar as tid,
        unnest(string_split(replace(replace(line, chr(9), ' '), chr(160), ' '), ' ')) as item
    from {{ lines }}
    where not regexp_matches(line, {{ comment }})
)

select
    tid,
    item
from words
where not list_contains({{ marks }}, item)
