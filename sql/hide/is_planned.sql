-- Whether a row of a table belongs to a line of the plan.
select 1
from (
    select
        tid as basketry_tid,
        item as basketry_item
    from {{ plan }}
)
where basketry_tid = {{ tid }} and basketry_item = {{ item }}
