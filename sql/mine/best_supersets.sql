-- For each node, the highest count among the supersets, one item longer, of its full itemset.
-- An itemset that leaves out a perfect extension is neither closed nor maximal. For the rest, if
-- there is a superset at all, or one of equal count, there is also such a one that leaves out none.
with members as (
    select
        key,
        count,
        unnest({{ code_list }}) as code
    from {{ longer }}
    where left_out = 0
)

select
    shorter.node,
    max(members.count) as count
from members
inner join {{ items }} as items on members.code = items.code
inner join {{ shorter }} as shorter on xor(members.key, items.key) = shorter.key
where shorter.left_out = 0
group by shorter.node
