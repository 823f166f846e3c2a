-- The ranges of first items whose counts round up to one length of cover.
select
    min(rank) as first_rank,
    max(rank) as last_rank,
    greatest(64, 1::bigint << ceil(log2(count))::integer) as bits
from {{ items }}
where rank between {{ first }} and {{ last }}
group by bits
order by bits asc
