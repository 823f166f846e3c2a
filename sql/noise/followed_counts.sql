-- The followed itemsets in the data's own items, with their observed and predicted counts.
select
    itemsets.items,
    len(itemsets.items)::integer as length,
    counts.rate,
    counts.repeat,
    counts.clean_count,
    counts.count,
    counts.predicted,
    abs(counts.count - counts.predicted) / nullif(counts.count, 0) as relative_error,
    counts.previous_rate,
    counts.predicted_from_previous
from ({{ counts }}) as counts
inner join {{ itemsets }} as itemsets on counts.id = itemsets.id
order by counts.id asc, counts.repeat asc, counts.rate asc
