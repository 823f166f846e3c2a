-- The lines of a FIMI or SPMF file that are no basket.
with totals as (
    select
        count(*) as all_lines,
        count(*) filter (where regexp_matches(line, {{ comment }})) as marked,
        count(*) filter (where regexp_matches(line, '^\s*@ITEM=\d+=')) as item_names
    from {{ lines }}
)

select
    marked - item_names as comment_lines,
    item_names,
    all_lines - marked - (select count(distinct items.tid) from {{ items }} as items) as empty_lines
from totals
