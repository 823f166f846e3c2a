-- Steps with the code and the key of the item that they add.
select
    steps.*,
    items.code,
    items.key
from ({{ steps }}) as steps
inner join {{ items }} as items on steps.last_item = items.rank
