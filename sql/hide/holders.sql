-- The itemsets that hold all the items of some sensitive pattern, looked for by its rarest item.
with patterns as (
    select
        list(members.item) as items,
        arg_min(members.item, vocabulary.count) as rarest
    from {{ members }} as members
    inner join {{ vocabulary }} as vocabulary on members.item = vocabulary.item
    group by members.id, members.length
    having count(*) = members.length
),

held as (
    select
        key,
        items,
        unnest(items) as item
    from {{ listing }}
    where count >= {{ min_count }}
)

select held.key
from held
inner join patterns on held.item = patterns.rarest
where len(held.items) >= len(patterns.items) and list_has_all(held.items, patterns.items)
