-- A delimited file as text, with the dialect stated so that nothing is guessed.
-- new_line is left out: when it is stated as CRLF, skipping a row skips them all.
select {{ cells }}
from
    read_csv(
        {{ path }},
        auto_detect = false,
        columns = {{ column_types }},
        delim = {{ separator }},
        skip = {{ skip_rows }},
        compression = {{ compression }},
        header = false,
        quote = '"',
        escape = '"',
        comment = '',
        strict_mode = true,
        hive_partitioning = false
    )
