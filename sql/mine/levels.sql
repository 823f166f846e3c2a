-- Apriori's loop: support.sql over candidates.sql makes each level from the last, until one is
-- empty. The loop pauses where the next candidates would take many bytes, or the tree has grown
-- large. It then keeps that level's covers, so that Python can check the limits and go on.
with recursive levels as (
    select
        *,
        false as is_paused
    from {{ start }}
    union all
    (
        with counted as materialized (
            select * from ({{ support }})
        ),

        size as (
            select
                (select max(id) from levels) as last_id,
                (select count(*) from counted) as nodes,
                ({{ work }}) as bytes
        )

        select
            (size.last_id + row_number() over ())::integer as id,
            counted.*,
            size.bytes > {{ most_bytes }} or size.last_id + size.nodes > {{ most_nodes }}
                as is_paused
        from counted
        cross join size
    )
)

select * replace (if(is_paused, cover, null) as cover)
from levels
where length > {{ length }}
