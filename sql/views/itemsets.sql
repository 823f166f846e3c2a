-- The frequent itemsets. The flags cost a join, which DuckDB skips if a query does not use them.
select
    itemsets.items,
    itemsets.length,
    itemsets.count,
    itemsets.count::double / {{ baskets }} as support,
    coalesce(supersets.best_count, 0) < itemsets.count as is_closed,
    supersets.best_count is null as is_maximal
from {{ listing }} as itemsets
left join (
    select
        subset_key,
        max(count) as best_count
    from ({{ subsets }})
    group by subset_key
) as supersets on itemsets.key = supersets.subset_key
