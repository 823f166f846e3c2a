-- SPMF's items under the names that its @ITEM lines give them. One with no name keeps its number.
with item_names as (
    select
        regexp_extract(line, '@ITEM=(\d+)=', 1) as item,
        arg_max(trim(regexp_extract(line, '@ITEM=\d+=(.*)', 1)), line_number) as item_name
    from {{ lines }}
    where regexp_matches(line, '^\s*@ITEM=\d+=')
    group by all
)

select
    items.tid,
    coalesce(nullif(item_names.item_name, ''), items.item) as item
from {{ items }} as items
left join item_names on items.item = item_names.item
