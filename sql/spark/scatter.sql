-- Each line with its part. Only the tid chooses it, so a common item is spread over them all.
select
    (hash(tid) % {{ parts }})::integer as part,
    tid,
    item
from ({{ pairs }})
where tid is not null and item is not null
order by part asc, tid asc
