-- A row for each word of a file, with the number of its line. No text holds the delimiter.
with file_lines as (
    select
        basket,
        row_number() over () as line_number
    from
        read_csv(
            {{ path }},
            auto_detect = false,
            columns = { 'basket': 'varchar' },
            delim = chr(1),
            compression = {{ compression }},
            header = false,
            quote = '',
            escape = '',
            comment = '',
            strict_mode = true,
            hive_partitioning = false
        )
),

words as (
    select
        line_number::varchar as tid,
        unnest(string_split(replace(replace(basket, chr(9), ' '), chr(160), ' '), ' ')) as item
    from file_lines
)

select
    tid,
    item
from words
where item != ''
