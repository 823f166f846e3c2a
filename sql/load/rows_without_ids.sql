-- The rows that make no line.
select count(*)
from ({{ pairs }})
where tid is null or item is null
