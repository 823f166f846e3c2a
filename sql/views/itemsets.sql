-- The frequent itemsets, unfolded from the stored nodes. Only the full itemset of a node can be
-- closed. The flags cost a join, which DuckDB skips for a query that does not use them.
with nodes as materialized (
    select
        id,
        count,
        items,
        optional
    from {{ nodes }}
),

unfolded as (
    select
        id,
        count,
        items,
        unnest({{ each_subset("0", "optional") }}) as omitted
    from nodes
),

keyed as materialized ({{ keyed_nodes }}),

supersets as (
    select
        count,
        required_keys,
        unnest(keys) as key
    from (
        select
            count,
            keys,
            {{ without_places("item_keys", "omitted[-1]") }} as required_keys
        from keyed
    )
),

one_item_less as (
    select
        count,
        xor(key, unnest(required_keys)) as key
    from supersets
),

best_supersets as (
    select
        keyed.id,
        max(one_item_less.count) as count
    from one_item_less
    inner join keyed on one_item_less.key = keyed.full_key
    group by keyed.id
)

select
    case
        when unfolded.omitted = 0 then unfolded.items
        else {{ without_places("unfolded.items", "unfolded.omitted") }}
    end as items,
    (len(unfolded.items) - bit_count(unfolded.omitted))::integer as length,
    unfolded.count,
    unfolded.count::double / {{ baskets }} as support,
    unfolded.omitted = 0 and coalesce(best_supersets.count, 0) < unfolded.count as is_closed,
    unfolded.omitted = 0 and best_supersets.count is null as is_maximal
from unfolded
left join best_supersets on unfolded.id = best_supersets.id
