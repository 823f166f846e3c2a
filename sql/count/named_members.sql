-- A row for each item of some itemsets that are given as text. An unknown item gets none.
select
    named.id,
    named.length,
    vocabulary.item
from (
    select
        unnest({{ ids }}::integer[]) as id,
        unnest({{ lengths }}::integer[]) as length,
        unnest({{ texts }}::varchar[]) as text
) as named
inner join {{ vocabulary }} as vocabulary on named.text = vocabulary.text
