-- The numbered lines of a file. No text holds the delimiter.
select
    coalesce(line, '') as line,
    row_number() over () as line_number
from
    read_csv(
        {{ path }},
        auto_detect = false,
        columns = { 'line': 'varchar' },
        delim = chr(1),
        compression = {{ compression }},
        header = false,
        quote = '',
        escape = '',
        comment = '',
        strict_mode = true,
        hive_partitioning = false
    )
