"""From a table of text cells to pairs: ids stay exact, and `--where` sees numbers and dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from basketry.engine.errors import UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, identifier, render
from basketry.inputs.columns import list_columns, pair_columns
from basketry.inputs.pairs import Pairs, basket_id, filtered
from basketry.inputs.reading import Reading


@dataclass(frozen=True)
class Cells:
    """What every text format is read into. Cells are trimmed, and NULL where blank."""

    # Holds only the `needed_columns`.
    table: Table
    columns: list[str]
    description: str
    decimal_comma: bool = False


def trimmed(text: str) -> Sql:
    """Text as a cell. Most values plainly have no padding, and are spared the slow pattern."""
    bare = f"least(unicode({text}), unicode({text}[-1])) > 32 and strlen({text}) = length({text})"
    cut = rf"nullif(regexp_replace({text}, '^[\s\pZ\x{{feff}}]+|[\s\pZ]+$', '', 'g'), '')"
    return Sql(f"case when {bare} then {text} else {cut} end")


def needed_columns(columns: Sequence[str], reading: Reading) -> list[str]:
    tids, item = pair_columns(columns, reading)
    return list(dict.fromkeys([*tids, item, *_mentioned(columns, reading.where)]))


def pairs_of_cells(engine: Engine, cells: Cells, reading: Reading) -> Pairs:
    """The layout with a row a line."""
    tids, item = pair_columns(cells.columns, reading)
    # The ids go under names of their own, as `--where` may see the same columns typed.
    ids = {name: identifier(f"basketry id {at}") for at, name in enumerate([*tids, item])}
    rows = _kept_rows(engine, cells, ids, reading.where)
    whole = engine.row(render("load/whole_numbers", rows=rows, ids=Sql(", ".join(ids.values()))))
    typed = {
        name: Sql(f"try_cast({text} as bigint)" if is_whole else f'({text} collate "binary")')
        for (name, text), is_whole in zip(ids.items(), whole, strict=True)
    }
    tid = basket_id({name: typed[name] for name in tids})
    return Pairs(
        render("load/pairs", rows=rows, tid=tid, item=typed[item]),
        f"{cells.description}, a row a line (--tid {','.join(tids)} --item {item})",
    )


def _mentioned(columns: Sequence[str], where: str | None) -> list[str]:
    """At least the columns that a condition uses."""
    text = (where or "").casefold().replace('""', '"')
    return [name for name in columns if name.casefold() in text or "columns" in text]


def _kept_rows(engine: Engine, cells: Cells, ids: dict[str, Sql], where: str | None) -> Sql | Table:
    values = [f"{identifier(name)} as {alias}" for name, alias in ids.items()]
    hints = ""
    for name in _mentioned(cells.columns, where):
        value, hint = _typed(engine, cells, name, is_id=name in ids)
        values.append(f"{value} as {identifier(name)}")
        hints += hint
        if hint and _orders_by_date(name, where or ""):
            raise UsageError(
                f"--where would compare dates letter by letter.{hint} Give its format, as in "
                f"strptime({identifier(name)}, '%d/%m/%Y')."
            )
    try:
        return filtered(engine, Sql(f"(select {', '.join(values)} from {cells.table})"), where)
    except UsageError as error:
        reason = re.split(" Candidate bindings| - an explicit cast", str(error))[0].rstrip(".")
        raise UsageError(f"{reason}.{hints or ' ' + list_columns(cells.columns)}") from error


def _orders_by_date(column: str, where: str) -> bool:
    pattern = rf"""(?<!\w){re.escape(column)}"?\s*([<>]=?|between)\s*'\d+[-/.]\d+[-/.]\d"""
    return re.search(pattern, where, re.IGNORECASE) is not None


def _typed(engine: Engine, cells: Cells, name: str, is_id: bool) -> tuple[str, str]:
    """A column in the type that all its values fit, and a sentence on why if that is text."""
    cell = identifier(name)
    kind, example = engine.row(
        render("load/cell_type", cells=cells.table, cell=cell, decimal_comma=cells.decimal_comma)
    )
    # As numbers, the ids 1.10 and 1.1 would be one.
    if kind == "varchar" or (is_id and kind == "double"):
        return cell, f" The column {name!r} is text, as it holds {example!r}."
    text = f"replace({cell}, ',', '.')" if kind == "double" else cell
    return f"{text}::{kind}", ""
