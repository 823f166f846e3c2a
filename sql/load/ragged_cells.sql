-- Rows of any length, as lists of cells. A quote that is left open on its line stops the query.
-- chr(2) stands for a line break inside a cell.
with split_lines as (
    select
        line_number - {{ skip_rows }} as place,
        case
            when not contains(line, '"') then string_split(line, {{ separator }})
            when regexp_full_match(line || {{ separator }}, {{ row_pattern }})
                then list_transform(
                    regexp_extract_all(line || {{ separator }}, {{ cell_pattern }}, 1),
                    lambda raw: if(
                        starts_with(trim(raw), '"'),
                        replace(replace(trim(raw)[2:-2], '""', '"'), chr(2), chr(10)),
                        raw
                    )
                )
            else error('A quote is not closed.')
        end as parts
    from ({{ lines }})
    where line_number > {{ skip_rows }}
),

trimmed_lines as (
    select
        place,
        list_transform(parts, lambda cell: {{ trimmed_cell }}) as cells
    from split_lines
)

select
    {{ cells }},
    place as "basketry row"  -- noqa: RF05
from trimmed_lines
