-- A basket holds the categories of its items too.
with named as (
    select
        tid,
        item::varchar collate "binary" as item
    from {{ lines }}
)

select * from named
union
select
    named.tid,
    ancestors.ancestor as item
from named
inner join {{ ancestors }} as ancestors on named.item = ancestors.child
