-- The first candidates: each item of an itemset as its consequent.
with itemsets as materialized (
    select * from {{ itemsets }}
    where len(codes) > 1
),

members as (
    select
        id,
        key,
        count,
        unnest(codes) as code
    from itemsets
),

item_keys as (
    select
        key,
        codes[1] as code
    from {{ itemsets }}
    where len(codes) = 1
)

select
    members.id as itemset_id,
    members.count,
    0 as prefix_id,
    members.code as last_item,
    item_keys.key as last_key,
    item_keys.key as consequent_key,
    xor(members.key, item_keys.key) as antecedent_key
from members
left join item_keys on members.code = item_keys.code
