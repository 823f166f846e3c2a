-- Each full itemset less each one of its items. If a full itemset has a frequent superset, or one
-- of equal count, then it has such a one that is full too and one item longer.
with members as (
    select
        key,
        count,
        unnest({{ item_list }}) as code
    from {{ itemsets }}
    where is_full
)

select
    members.count,
    {% if by_joins %}
        xor(members.key, items.key) as subset_key
    {% else %}
        xor(members.key, dictionary.keys[members.code]) as subset_key
    {% endif %}
from members
{% if by_joins %}
    inner join {{ items }} as items on members.code = items.code
{% else %}
    cross join dictionary
    where members.code < {{ blank }}
{% endif %}
