-- The size of a dataset, the sizes of its baskets, and its commonest items.
with sizes as (
    select count(*) as size
    from {{ lines }}
    group by tid
),

counts as (
    select
        item,
        count(*) as holders
    from {{ lines }}
    group by item
),

commonest as (
    select
        item,
        holders
    from counts
    order by holders desc, item asc
    limit {{ limit }}
)

select
    count(*) as baskets,
    (select count(*) from counts) as items,
    sum(size) as lines,
    min(size) as min_size,
    median(size) as median_size,
    avg(size) as mean_size,
    max(size) as max_size,
    (
        select
            list(
                row(commonest.item, commonest.holders)
                order by commonest.holders desc, commonest.item asc
            )
        from commonest
    ) as top_items
from sizes
