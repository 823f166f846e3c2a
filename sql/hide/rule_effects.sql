-- The harmless rules that the release has lost, and the rules that only it has.
with original as materialized (
    select
        *,
        list_sort(antecedent || consequent, 'asc') as items
    from ({{ before }})
),

released as materialized (
    select * from ({{ after }})
)

select
    'lost rule' as effect,
    original.items,
    original.antecedent,
    original.consequent,
    original.count as count_before,
    null::bigint as count_after
from original
semi join {{ protected }} as protected on original.items = protected.items
anti join released
    on original.antecedent = released.antecedent and original.consequent = released.consequent
union all
select
    'ghost rule' as effect,
    list_sort(released.antecedent || released.consequent, 'asc') as items,
    released.antecedent,
    released.consequent,
    null::bigint as count_before,
    released.count as count_after
from released
anti join original
    on released.antecedent = original.antecedent and released.consequent = original.consequent
