-- Every frequent itemset with its key, by which rules look up their two sides.
with unfolded as (
    select
        count,
        items,
        codes,
        unnest(keys) as key,
        unnest(omitted) as omitted
    from ({{ keyed_nodes }})
)

select
    (row_number() over ())::integer as id,
    key,
    count,
    {{ without_places("items", "omitted") }} as items,
    {{ without_places("codes", "omitted") }} as codes
from unfolded
