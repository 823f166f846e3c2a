-- Exactly so many lines stay, and every choice of them is equally likely.
select
    tid,
    item
from {{ coins }}
order by coin desc, tid asc, item asc
limit {{ kept }}
