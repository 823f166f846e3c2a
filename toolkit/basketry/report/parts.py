"""What a report is made of: sections that hold sentences, figures and tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from duckdb import DuckDBPyRelation

from basketry.engine.catalog import column_comments
from basketry.engine.templates import identifier
from basketry.outputs.values import plain_value
from basketry.outputs.words import joined, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Columns whose numbers name something, and so get no thousands separator.
IDS = ("tid", "item")
SHARES = {"rate", "share", "probability", "max_rate", "relative_error", "relative_difference"}
SHARES |= {"hiding_failure", "misses_cost", "dissimilarity", "untouched_baskets"}
HEADINGS = {
    "antecedent": "If a basket has",
    "consequent": "it also has",
    "count": "Baskets",
    "rate": "Lines lost",
    "tid": "Basket",
    "length": "Size",
    "baskets": "Of baskets",
    "check_name": "Check",
}


class Strong(NamedTuple):
    """Words that stand out in a sentence."""

    text: str


Sentence = Sequence[str | Strong]


class Cell(NamedTuple):
    text: str
    # The exact value to sort by.
    number: float | None = None


class Column(NamedTuple):
    heading: str
    meaning: str
    is_numeric: bool


class Contents(NamedTuple):
    columns: list[Column]
    rows: list[list[Cell]]
    total: int


@dataclass(frozen=True)
class Listing:
    """A table of a report. Its rows are fetched once it is known how many there is room for."""

    title: str
    rows: DuckDBPyRelation
    # Its table in columns.toml, which explains the columns.
    kind: str = ""
    # SQL, and the same in words. Other columns break the ties.
    order: str = ""
    order_in_words: str = ""
    note: str = ""
    # The column of the groups, if there is one.
    by: str | None = None

    def fetch(self, limit: int) -> Contents:
        names = self.rows.columns
        ties = [f"{identifier(name)} asc nulls last" for name in names]
        first = self.rows.order(", ".join(filter(None, [self.order, *ties]))).limit(limit)
        is_id = {name: name in (*IDS, self.by) for name in names}
        values = (
            plain_value(identifier(name), str(kind), is_id[name])
            for name, kind in zip(names, first.types, strict=True)
        )
        rows = first.select(", ".join(values)).fetchall()
        meanings, columns, cells = column_comments().get(self.kind, {}), [], []
        for place, name in enumerate(names):
            column = [_cell(name, row[place], is_id[name]) for row in rows]
            if any(cell.text for cell in column):
                heading = HEADINGS.get(
                    name, name.removeprefix("is_").replace("_", " ").capitalize()
                )
                is_numeric = not is_id[name] and any(c.number is not None for c in column)
                heading = name if name == self.by else heading
                columns.append(Column(heading, meanings.get(name, ""), is_numeric))
                cells.append(column)
        total = len(rows) if len(rows) < limit else self.rows.shape[0]
        return Contents(columns, [list(row) for row in zip(*cells, strict=True)], total)


class Picture(NamedTuple):
    figure: Figure
    caption: str = ""
    # It takes the page's whole width, not half.
    is_wide: bool = True


@dataclass
class Section:
    title: str
    findings: list[Sentence]
    # Each a number and what it counts.
    tiles: list[tuple[str, str]] = field(default_factory=list)
    introduction: str = ""
    pictures: Callable[[], list[Picture]] = list
    listings: list[Listing] = field(default_factory=list)
    names_secrets: bool = False


def share(value: float | Fraction | str) -> str:
    """A share as a percentage of three digits, which never rounds up to all or down to none."""
    percent = 100 * float(Fraction(value))
    if 99.95 <= percent < 100:
        return ">99.9%"
    return f"{percent:,.0f}%" if abs(percent) >= 100 else f"{float(f'{percent:.3g}'):.10g}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def threshold_words(parameters: dict[str, Any]) -> str:
    count = counted(parameters["min_count"], "basket")
    support = parameters["min_support"]
    return f"at least {count}" + (f" ({share(support)})" if support else "")


def _cell(name: str, value: object, is_id: bool) -> Cell:
    match value:
        case None:
            return Cell("")
        case bool():
            return Cell("yes" if value else "no")
        case list():
            return Cell(printable(joined(value)))
        case int() | float() if not is_id:
            if name in SHARES or "support" in name or "confidence" in name:
                return Cell(f"{value:.3%}" if 0 < value < 0.001 else f"{value:.2%}", value)
            digits = 0 if isinstance(value, int) else 2 if "lift" in name else 1
            return Cell(f"{value:,.{digits}f}", value)
    return Cell(printable(str(value)))
