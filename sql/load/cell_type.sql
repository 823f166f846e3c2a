-- The type that fits every value of a text column, and a value that stands against a number.
-- Where the mark is not the expected one, 1.234 or 1,234 needs another value to settle it.
with cell_values as (
    select distinct {{ cell }} as cell
    from {{ cells }}
    where {{ cell }} is not null
),

traits as (
    select
        cell,
        try_cast(cell as bigint)::varchar is not distinct from cell as is_whole,
        regexp_full_match(cell, '[-+]?((0|[1-9]\d*)([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?')
            as is_number,
        regexp_extract(cell, '[.,]') as mark,
        regexp_full_match(cell, '[-+]?[1-9]\d{0,2}[.,]\d{3}') as may_be_thousands,
        regexp_matches(cell, '^\d{4}[-/]\d\d?[-/]\d')
        and try_cast(cell as timestamp) is not null as is_time
    from cell_values
)

select
    case
        when bool_and(is_whole) then 'bigint'
        when
            bool_and(is_number)
            and count(distinct nullif(mark, '')) <= 1
            and (
                max(mark) != if({{ decimal_comma }}, '.', ',')
                or bool_or(mark != '' and not may_be_thousands)
            )
            then 'double'
        when bool_and(is_time and length(cell) <= 10) then 'date'
        when bool_and(is_time) then 'timestamp'
        when count(*) = 0 then 'bigint'
        else 'varchar'
    end as kind,
    first(cell order by is_number or is_time, is_whole, cell) as example
from traits
