-- Each full itemset less each one of its items. If a full itemset has a frequent superset, or one
-- of equal count, then it has such a one that is full too and one item longer.
with members as (
    select
        key,
        count,
        unnest({{ code_list }}) as code
    from {{ stage }}
    where is_full
)

select
    members.count,
    xor(members.key, dictionary.keys[members.code]) as subset_key
from members
cross join dictionary
where members.code < {{ blank }}
