-- The lines that a method chose, back in the user's own ids. Only lines that exist can result.
with chosen as (
    select
        affected.tid,
        items.item,
        deletions.item = {{ whole_basket }} as is_whole
    from {{ deletions }} as deletions
    inner join {{ affected }} as affected on deletions.basket = affected.basket
    left join {{ items }} as items on deletions.item = items.code
)

select lines.*
from {{ lines }} as lines
semi join chosen on lines.tid = chosen.tid and (chosen.is_whole or lines.item = chosen.item)
