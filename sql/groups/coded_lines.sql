-- The lines of the groups whose N gives one minimum count, with numbers for items.
select
    lines.tid,
    codes.code as item
from {{ lines }} as lines
inner join {{ codes }} as codes
    on {{ group_of_tid }} = codes.group_value and lines.item = codes.item
where codes.baskets between {{ fewest }} and {{ most }}
