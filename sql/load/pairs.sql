-- The two columns that make a line.
select
    {{ tid }} as tid,
    {{ item }} as item
from {{ rows }}
