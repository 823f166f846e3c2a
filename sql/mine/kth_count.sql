-- The count of the k-th most frequent row, if there are so many.
select count
from {{ rows }}
order by count desc
limit 1 offset {{ top }} - 1
