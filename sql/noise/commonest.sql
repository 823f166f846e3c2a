-- The commonest itemsets of each length, whose counts a study follows.
select items::varchar[] as items
from {{ listing }}
qualify row_number() over (partition by length order by count desc, items asc) <= {{ each }}
order by length asc, count desc, items asc
