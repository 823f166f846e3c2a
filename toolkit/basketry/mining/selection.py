"""Filtering and sorting the rows of NAME_itemsets and NAME_rules."""

import csv
from collections.abc import Iterable
from fractions import Fraction

from duckdb import DuckDBPyRelation

from basketry.engine.catalog import Entry, column_comments
from basketry.engine.errors import UsageError, did_you_mean
from basketry.engine.session import Engine
from basketry.engine.shares import Share, Threshold, optional_number, whole_number
from basketry.engine.templates import Sql, identifier, quote, render

Items = str | int | Iterable[object]

# Ties are broken all the way, so that the same rows always come in the same order.
TIE_BREAKS = {
    "itemsets": "length asc, items asc",
    "rules": "count desc, antecedent asc, consequent asc",
}


def item_texts(items: object) -> list[str]:
    """Items as text. One string is a comma-separated list with CSV quoting."""
    if isinstance(items, str):
        try:
            return [text.strip() for text in next(csv.reader([items], skipinitialspace=True), [])]
        except csv.Error:
            raise UsageError(
                f"{items!r} is not a list of items. Separate them with commas, "
                "and put double quotes around one that holds a line break."
            ) from None
    return [str(item) for item in items] if isinstance(items, Iterable) else [str(items)]


class Selection:
    """A query on one kind of view. Each option is checked as it is added, before any work."""

    def __init__(self, engine: Engine, view: str) -> None:
        self._engine, self._view = engine, view
        self._conditions: list[str] = []
        self._ordering = TIE_BREAKS[view]
        self._limit: int | None = None

    def flags(self, **wanted: bool) -> None:
        self._conditions += [column for column, is_wanted in wanted.items() if is_wanted]

    def between(self, value: str, option: str, least: int | None, most: int | None) -> None:
        if least is not None:
            self._conditions.append(f"{value} >= {whole_number(least, f'--min-{option}')}")
        if most is not None:
            self._conditions.append(f"{value} <= {whole_number(most, f'--max-{option}')}")

    def frequent(self, min_support: Share | None, min_count: int | None, mining: Entry) -> None:
        if min_support is None and min_count is None:
            return
        least = Threshold.parse(min_support, min_count).min_count(mining.baskets)
        if least < (mined := mining.parameters["min_count"]):
            raise UsageError(
                f"{mining.name!r} was mined down to a count of {mined:,}, not {least:,}. "
                "Run `mine` again with the lower minimum."
            )
        self._conditions.append(f"count >= {least}")

    def confident(self, confidence: Fraction | None) -> None:
        if confidence is not None:
            self._conditions.append(
                f"count::hugeint * {confidence.denominator} "
                f">= antecedent_count::hugeint * {confidence.numerator}"
            )

    def contains(self, column: str, items: Items | None) -> None:
        for text in [] if items is None else item_texts(items):
            item = f'{quote(text)} collate "binary"'
            self._conditions.append(f"list_contains(({column})::varchar[], {item})")

    def order(self, sort: str, ascending: bool, limit: int | None) -> None:
        first = f"{self._column(sort, '--sort')} {'asc' if ascending else 'desc'} nulls last"
        self._ordering = f"{first}, {self._ordering}"
        self._limit = optional_number(limit, "--limit", least=0)

    def of(self, entry: Entry) -> DuckDBPyRelation:
        query = render(
            "views/select",
            view=entry.table(f"_{self._view}"),
            conditions=map(Sql, self._conditions),
            ordering=Sql(self._ordering),
            limit=self._limit,
        )
        return self._engine.relation(query)

    def _column(self, name: str, option: str) -> Sql:
        columns = column_comments()[self._view]
        if (column := name.strip().lower().replace("-", "_")) not in columns:
            raise UsageError(
                f"{option} {name}: there is no such column.{did_you_mean(name, columns)} "
                f"Choose from {', '.join(columns)}."
            )
        return identifier(column)
