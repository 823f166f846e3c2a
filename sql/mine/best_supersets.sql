-- For each itemset, the highest count among its supersets of one more item. An itemset that leaves
-- out a perfect extension is neither closed nor maximal. Among the rest, if there is a superset at
-- all, or one of equal count, there is also such a one that leaves out none.
with members as materialized (
    select
        key,
        count,
        list_value(item1{% for place in places[1:] %}, item{{ place }}{% endfor %}) as items
    from {{ longer }}
    where left_out = 0
),

subsets as (
    select
        members.count,
        xor(members.key, items.key) as key
    from (select key, count, unnest(items) as item from members) as members
    inner join {{ items }} as items on members.item = items.item
)

select
    subsets.key,
    max(subsets.count) as count
from subsets
semi join (select key from {{ shorter }} where left_out = 0) as shorter on subsets.key = shorter.key
group by subsets.key
