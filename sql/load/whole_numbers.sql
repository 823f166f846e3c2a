-- For each id column: does it read back unchanged as an integer, in every row that makes a line?
with ids as (
    select {{ ids }} from {{ rows }}
)

select bool_and(try_cast(columns(*) as bigint)::varchar is not distinct from columns(*))
from ids
where columns(*) is not null
