"""Finding the separator and the header of a delimited file from its first rows."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from basketry.inputs.columns import has_usual_name
from basketry.inputs.reading import Reading

# On equal evidence the earlier wins: commas are the likeliest to occur inside values.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "pipe", ",": "comma"}
SAMPLE_ROWS = 1000
MOST_TITLE_ROWS = 50

Record = list[str]


@dataclass(frozen=True)
class Dialect:
    separator: str
    # The rows above the table, blank ones included.
    above: list[Record]
    header: Record | None
    # The first rows of data, each as wide as the table.
    sample: list[Record]
    width: int
    # Whether a header holds a name that was asked for, or a usual one.
    recognised: bool

    @property
    def skip(self) -> int:
        return len(self.above) + (self.header is not None)

    @property
    def columns(self) -> list[str]:
        """Names that are present and distinct, whatever the header holds."""
        names: dict[str, str] = {}
        for position, cell in enumerate(self.header or [""] * self.width, start=1):
            name = " ".join(cell.split()) or f"column{position}"
            while name.casefold() in names:
                name += f"_{position}"
            names[name.casefold()] = name
        return list(names.values())

    def describe(self) -> str:
        notes = [f"{SEPARATORS[self.separator]}-separated"]
        if titles := sum(map(any, self.above)):
            notes.append(f"{titles} title row{'s' * (titles > 1)} skipped")
        return ", ".join(notes + ["no header"] * (self.header is None))


def find_dialect(head: str, reading: Reading) -> Dialect:
    readings = {separator: _records(head, separator) for separator in SEPARATORS}
    if not reading.no_header:
        for separator, rows in readings.items():
            for start, row in enumerate(rows[:MOST_TITLE_ROWS]):
                if _names_both(row, reading):
                    return _dialect(separator, rows, start, reading, has_header=True)
    separator = max(readings, key=lambda each: _commonest_width(readings[each])[1])
    width, seen = _commonest_width(readings[separator])
    separator = separator if seen else ","
    rows = readings[separator]
    # With no known header to go by, only a row of one cell can be told from data.
    starts = (at for at, row in enumerate(rows) if sum(map(bool, row)) > (width > 1))
    start = next(starts, 0)
    has_header = not reading.no_header and not _starts_with_data(rows[start:], reading)
    return _dialect(separator, rows, start, reading, has_header)


def _records(head: str, separator: str) -> list[Record]:
    rows: list[Record] = []
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    # The wrong separator may make nonsense. Faults under the right one are named later.
    with suppress(csv.Error):
        rows.extend([cell.strip() for cell in row] for row in islice(reader, SAMPLE_ROWS))
    return rows


def _dialect(
    separator: str, rows: list[Record], start: int, reading: Reading, has_header: bool
) -> Dialect:
    first = rows[start] if rows else []
    body = [row for row in rows[start + has_header :] if any(row)]
    width = max(len(first), 1)
    # A separator at the end of every row makes no column.
    while width > 1 and not any(any(row[width - 1 : width]) for row in [first, *body]):
        width -= 1
    sample = [(row + [""] * width)[:width] for row in body]
    header = first[:width] if has_header else None
    return Dialect(separator, rows[:start], header, sample, width, _names_either(first, reading))


def _commonest_width(rows: list[Record]) -> tuple[int, int]:
    """The usual number of cells where there are several, and how many rows have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(row))
    return widths.most_common(1)[0] if widths else (1, 0)


def _words(wanted: object) -> list[str]:
    if isinstance(wanted, str | int):
        return [word.strip().casefold() for word in str(wanted).split(",")]
    return [str(each).casefold() for each in wanted] if isinstance(wanted, list | tuple) else []


def _names(row: Record, reading: Reading, role: str) -> bool:
    given = [word for word in _words(getattr(reading, role)) if not word.isdecimal()]
    return any(cell.casefold() in given or has_usual_name(cell, role) for cell in row)


def _names_either(row: Record, reading: Reading) -> bool:
    return _names(row, reading, "tid") or _names(row, reading, "item")


def _names_both(row: Record, reading: Reading) -> bool:
    return len(row) > 1 and _names(row, reading, "tid") and _names(row, reading, "item")


def _starts_with_data(rows: list[Record], reading: Reading) -> bool:
    """Whether the first row's tid recurs below it, or is numbered like those below it."""
    if not rows or _names_either(rows[0], reading):
        return False
    at = next((int(word) - 1 for word in _words(reading.tid) if word.isdecimal()), 0)
    if not 0 <= at < len(rows[0]):
        return False
    first, *rest = (re.sub(r"\d+", "0", row[at]) for row in rows if len(row) > at)
    return bool(first) and (first == "0" or first in rest)
