-- The bytes that the covers of each first item's pairs take in one piece of the baskets.
-- It takes two pairs to make a triple.
select
    items.rank,
    count(*) * (items.count // {{ pieces }} + {{ bits }}) // 8 as bytes
from {{ level }} as pairs
inner join {{ items }} as items on pairs.head_id = items.rank
where not pairs.is_perfect
group by items.rank, items.count
having count(*) > 1
order by items.rank desc
