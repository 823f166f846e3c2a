"""From a CSV file, however it was saved, to a table of text cells."""

import csv
import io
import re
from collections.abc import Iterator

from basketry.engine.errors import InputError, UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, identifier, quote, render
from basketry.inputs.cells import Cells, needed_columns, trimmed
from basketry.inputs.columns import has_usual_name, list_columns, pair_columns
from basketry.inputs.dialect import SEPARATORS, Dialect, find_dialect
from basketry.inputs.reading import Reading
from basketry.inputs.text import HEAD_BYTES, RawFile, stream

LINE_END = re.compile(r"\r\n|\r|\n")


def read_delimited(engine: Engine, file: RawFile, reading: Reading) -> Cells:
    """DuckDB reads a regular UTF-8 file as it lies. Any other is first copied into that form."""
    table, encoding = None, "UTF-8"
    if head := file.utf8_head():
        dialect = _find_pairs_dialect(file, head, reading)
        if _starts_regularly(head, dialect):
            table = stream(engine, _cells_query(file, dialect, reading, dialect.skip))
    if table is None:
        text, encoding = file.decode()
        dialect = _find_pairs_dialect(file, text[:HEAD_BYTES], reading)
        copy = RawFile.temporary(engine, _regular_rows(engine, file.name, text, dialect, reading))
        table = engine.scratch("cells", _cells_query(copy, dialect, reading, 0))
    if dialect.header:
        if not dialect.recognised:
            engine.warn(
                f"Took the row {dialect.separator.join(dialect.header)[:60]!r} for a header. "
                "If it is data, add --no-header."
            )
        # Files joined end to end bring their headers along.
        tids, item = pair_columns(dialect.columns, reading)
        titles = dict(zip(dialect.columns, dialect.header, strict=True))
        same = [f"{identifier(each)} = {quote(titles[each])}" for each in [*tids, item]]
        if repeats := engine.value(f"delete from {table} where {' and '.join(same)}"):
            engine.warn(f"Skipped {repeats:,} of the rows for repeating the header.")
    description = f"{encoding} text, {dialect.describe()}"
    return Cells(table, dialect.columns, description, decimal_comma=dialect.separator == ";")


def _find_pairs_dialect(file: RawFile, head: str, reading: Reading) -> Dialect:
    """The dialect, once it is clear that a row is a line: a tid and one item."""
    dialect = find_dialect(head, reading)
    columns = dialect.columns
    if len(columns) < 2:
        raise InputError(
            f"{file.name} has one column, starting {LINE_END.split(head.strip())[0][:60]!r}. "
            "It needs a tid and an item column, split by comma, semicolon, tab or pipe. "
            "A FIMI file needs the extension .dat."
        )
    tids, item = pair_columns(columns, reading)
    tid_known = reading.tid is not None or has_usual_name(tids[0], "tid")
    item_known = reading.item is not None or has_usual_name(item, "item")
    if tid_known and item_known:
        return dialect
    baskets = [row[columns.index(tids[0])] for row in dialect.sample]
    items = [row[columns.index(item)] for row in dialect.sample]
    numbered = all(re.search(r"\d", tid) for tid in baskets if tid) and set(baskets) - {"0", "1"}
    listed = sum(any(mark in each for mark in SEPARATORS) for each in items) > len(items) / 2
    if len(set(baskets)) == len(baskets) or listed or not (tid_known or item_known or numbered):
        raise UsageError(
            f"It is not clear that each row of {file.name} holds a tid and one item. If it does, "
            f"give --tid and --item, and --no-header if it has none. {list_columns(columns)}"
        )
    return dialect


def _starts_regularly(head: str, dialect: Dialect) -> bool:
    """Whether DuckDB will see the same first rows. It takes the first line end for all."""
    unquoted = re.sub(r'"[^"]*("|$)', "", head.removesuffix("\r"))
    ends = {*LINE_END.findall(unquoted), *LINE_END.findall(head)[:1]}
    quoted_title = any('"' in cell for row in dialect.above for cell in row)
    padded_quote = re.search(rf'(^|[\r\n{dialect.separator}])  +"', head)
    return len(ends) == 1 and not quoted_title and not padded_quote


def _cells_query(file: RawFile, dialect: Dialect, reading: Reading, skip: int) -> Sql:
    kept = needed_columns(dialect.columns, reading)
    return render(
        "load/delimited_cells",
        cells=Sql(", ".join(f"{trimmed(identifier(each))} as {identifier(each)}" for each in kept)),
        path=file.pattern,
        compression=file.compression,
        column_types=dict.fromkeys(dialect.columns, "varchar"),
        separator=dialect.separator,
        skip_rows=skip,
    )


def _regular_rows(
    engine: Engine, name: str, text: str, dialect: Dialect, reading: Reading
) -> Iterator[str]:
    """The data rows, quoted and all of one width. A row that cannot be made so is an error."""
    columns, width, separator = dialect.columns, dialect.width, dialect.separator
    least = 1 + max(map(columns.index, needed_columns(columns, reading)))
    lines = io.StringIO(text, newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, short = 1, 0
    try:
        for number, row in enumerate(rows):
            if number >= dialect.skip and "".join(row).strip():
                if len(row) < least or "".join(row[width:]).strip():
                    raise InputError(
                        f"Line {line:,} of {name} has {len(row)} cell{'s' * (len(row) > 1)}, not "
                        f"{width}: {separator.join(row)[:60]!r}. Mend or remove it, and quote any "
                        f"value that holds a {SEPARATORS[separator]}. {list_columns(columns)}"
                    )
                short += len(row) < width
                cells = (cell.replace('"', '""') for cell in (row + [""] * width)[:width])
                yield '"' + f'"{separator}"'.join(cells) + '"\n'
            line = rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line:,} of {name} has a quote that is not closed at the end of its cell. "
            'Close it, and write a quote inside a quoted cell as "".'
        ) from error
    if short:
        engine.warn(f"{short:,} of the rows ended early. Their last cells were read as blank.")
