-- The frequent itemsets of the release that were not frequent before.
select
    row_number() over () as id,
    released.items,
    released.count
from {{ after }} as released
anti join {{ before }} as original
    on released.items = original.items and original.count >= {{ min_count_before }}
where released.count >= {{ min_count }}
