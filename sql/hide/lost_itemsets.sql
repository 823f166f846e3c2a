-- The protected itemsets that are no longer frequent.
select protected.*
from {{ protected }} as protected
anti join {{ after }} as released
    on protected.items = released.items and released.count >= {{ min_count }}
