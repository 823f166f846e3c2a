-- Fill each basket with patterns, and top it up with stray items. No step looks beyond one basket.
with dice as (
    select
        baskets.tid,
        baskets.length,
        pool.picks,
        (md5_number_lower(concat({{ seed }}, '|', baskets.tid)) >> 1)::bigint as dice
    from {{ baskets }} as baskets
    cross join {{ pool }} as pool
),

-- A random quadratic, modulo a prime, names the picks with one hash for the whole basket.
filled as (
    select
        tid,
        length,
        dice,
        list_distinct(list_slice(flatten(list_transform(
            range(2 + length // 2),
            lambda turn: picks[
                1 + ((dice >> 42) + turn * ((dice >> 21) + turn * (dice % 2097152))) % {{ picks }}
            ]
        )), 1, length)) as items
    from dice
),

-- A stride that shares no factor with the number of items never meets an item twice.
walks as (
    select
        tid,
        length,
        items,
        dice % {{ items }} as first_stray,
        list_extract({{ strides }}, 1 + (dice >> 40) % {{ stride_count }}) as stride,
        case when len(items) < length then length else 0 end as strays
    from filled
)

select
    tid,
    unnest(list_concat(items, list_slice(
        list_filter(
            list_transform(
                range(strays),
                lambda turn: (1 + (first_stray + turn * stride) % {{ items }})::integer
            ),
            lambda stray: not list_contains(items, stray)
        ),
        1,
        length - len(items)
    ))) as item
from walks
