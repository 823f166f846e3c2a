-- The first item that FIMI cannot hold: a separator, a comment, or a word among numbers.
with items as (
    select
        item,
        min(tid::bigint) as first_line,
        count(*) as uses
    from {{ lines }}
    group by item
),

totals as (
    select 2 * sum(uses) filter (where regexp_full_match(item, '\d+')) > sum(uses) as numbered
    from items
)

select
    items.first_line,
    items.item
from items
cross join totals
where
    regexp_matches(items.item, '[\s\pZ\pC,;|"]|^[#@%]|^-[12]$|^\d+:[\d.]+:|^<\d+>$')
    or (totals.numbered and not regexp_matches(items.item, '\d'))
order by items.first_line, items.item
limit 1
