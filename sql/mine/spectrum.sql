-- The rows of the tree by length, count and the perfect extensions that they may be joined by.
-- A row with e of those stands for 2^e itemsets, so this counts them all without listing any.
with perfect as materialized (
    select
        head_id,
        length,
        inherited,
        count,
        count(*) as siblings
    from ({{ tree }})
    where is_perfect
    group by all
),

kinds as (
    select
        tree.length,
        tree.inherited + coalesce(perfect.siblings, 0) as extensions,
        tree.count
    from ({{ tree }}) as tree
    left join perfect on tree.head_id = perfect.head_id
    where not tree.is_perfect
    union all
    -- A perfect extension may be joined by those of its siblings that come before it.
    select
        length,
        inherited + unnest(range(siblings)) as extensions,
        count
    from perfect
)

select
    length,
    extensions,
    if({{ by_count }}, count, 0) as count,
    count(*) as nodes
from kinds
group by all
