-- An itemset's key is the XOR of 128 pseudo-random bits for each of its items, so the key of a
-- subset is one XOR away. `keys` has the key of each itemset that a node stands for, and `omitted`,
-- in the same order, the places that each one leaves out.
with dictionary as (
    select list(md5_number(code::varchar) order by code asc) as item_keys
    from generate_series(1, {{ item_count }}) as codes (code)
),

nodes as materialized (
    select * from {{ nodes }}
),

keyed as (
    select
        nodes.*,
        list_select(dictionary.item_keys, nodes.codes) as item_keys
    from nodes
    cross join dictionary
),

split as (
    select
        *,
        list_bit_xor(item_keys) as full_key,
        list_select(item_keys, list_transform(optional, lambda bit: bit_count(bit - 1) + 1))
            as optional_keys
    from keyed
)

select
    *,
    {{ each_subset("full_key", "optional_keys") }} as keys,
    {{ each_subset("0", "optional") }} as omitted
from split
