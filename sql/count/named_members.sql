-- A row for each item of some itemsets that are given as text. An unknown item gets none.
select
    named.id,
    named.length,
    vocabulary.item
from ({{ named }}) as named
inner join {{ vocabulary }} as vocabulary on named.text = vocabulary.text
