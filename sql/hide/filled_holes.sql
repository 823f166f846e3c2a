-- An attribute table with each missing cell set to the commonest value of its column.
with cells as (
    select
        item,
        count,
        list_filter({{ prefixes }}, lambda prefix: starts_with(text, prefix))[1]
        collate "binary" as attribute
    from {{ vocabulary }}
),

commonest as (
    select
        attribute,
        first(item order by count desc, item asc) as item
    from cells
    group by attribute
),

present as (
    select
        lines.tid,
        cells.attribute
    from {{ lines }} as lines
    inner join cells on lines.item = cells.item
),

baskets as (
    select distinct tid from {{ lines }}
)

select
    tid,
    item
from {{ lines }}
union all
select
    baskets.tid,
    commonest.item
from baskets
cross join commonest
anti join present on baskets.tid = present.tid and commonest.attribute = present.attribute
