-- The itemsets that the release has lost, and those that a smaller N has made frequent.
select
    if(decoys.items is null, 'lost', 'decoy') as effect,
    lost.items,
    lost.count as count_before,
    coalesce(recounted.count, 0) as count_after
from {{ lost }} as lost
left join {{ decoys }} as decoys on lost.items = decoys.items
left join {{ lost_counts }} as recounted on lost.id = recounted.id
union all
select
    'artificial' as effect,
    gained.items,
    recounted.count as count_before,
    gained.count as count_after
from {{ gained }} as gained
inner join {{ gained_counts }} as recounted on gained.id = recounted.id
