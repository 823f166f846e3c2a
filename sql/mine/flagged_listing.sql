-- The itemsets of one length with their flags, as they are stored.
select
    {{ code_list }} as items,
    {{ length }} as length,
    itemsets.count,
    itemsets.key,
    -- The longest itemsets are closed and maximal, even if --max-length left something out.
    {{ is_longest }}
    or (itemsets.left_out = 0 and coalesce(supersets.count, 0) < itemsets.count) as is_closed,
    {{ is_longest }} or (itemsets.left_out = 0 and supersets.count is null) as is_maximal
from {{ level }} as itemsets
left join ({{ supersets }}) as supersets on itemsets.node = supersets.node
