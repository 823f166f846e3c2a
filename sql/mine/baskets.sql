-- Each basket as a list of ranks. A basket with one frequent item holds no pair.
select list(items.rank) as ranks
from {{ lines }} as lines
inner join {{ items }} as items on lines.item = items.item
group by lines.tid
having count(*) > 1
