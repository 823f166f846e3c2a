-- What load/summary.sql gives on one machine. No basket is in two parts, so the counts add up.
select
    sum(baskets)::bigint as baskets,
    sum(lines)::bigint as lines,
    md5(concat(bit_xor(digest), first(kinds))) as fingerprint
from {{ summaries }}
