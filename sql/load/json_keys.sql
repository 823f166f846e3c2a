-- The fields that any object has, in the order in which objects give them.
with shapes as (
    select distinct json_keys(json) as names
    from {{ objects }}
),

fields as (
    select
        unnest(names) as name,
        generate_subscripts(names, 1) as position
    from shapes
)

select name
from fields
where name != ''
group by name
order by max(position), name
