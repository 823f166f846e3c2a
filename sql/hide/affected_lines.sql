-- The lines that a method chooses among, as numbers.
select
    affected.basket,
    items.code
from {{ lines }} as lines
inner join {{ affected }} as affected on lines.tid = affected.tid
inner join {{ items }} as items on lines.item = items.item
order by affected.basket asc, items.code asc
