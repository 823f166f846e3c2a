"""From rows with a tid and an item column to distinct lines."""

from dataclasses import dataclass

import duckdb

from basketry.engine.errors import DatabaseError, UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, identifier, quote, render
from basketry.inputs.columns import pair_columns
from basketry.inputs.reading import Reading


@dataclass(frozen=True)
class Pairs:
    """A query for (tid, item) rows, with repeats. An id that is missing or blank is NULL."""

    query: Sql
    # How the source was read, to finish the sentence "Read SOURCE as ...".
    description: str
    layout: str = "pairs"
    attributes: tuple[str, ...] = ()


def choose_pairs(engine: Engine, rows: Sql | Table, reading: Reading) -> Pairs:
    """The chosen columns of a table or bracketed query, in their own types."""
    tid, item, description = line_ids(engine, rows, reading)
    kept = filtered(engine, rows, reading.where)
    return Pairs(render("load/pairs", rows=kept, tid=tid, item=item), description)


def line_ids(engine: Engine, rows: Sql | Table, reading: Reading) -> tuple[Sql, Sql, str]:
    """Expressions for the tid and the item of a row, and a description of the choice."""
    columns = engine.columns(f"from {rows}")
    tids, item = pair_columns(list(columns), reading)
    if columns[item].endswith("]") or columns[item].startswith(("STRUCT", "MAP", "UNION")):
        raise UsageError(f"The column {item!r} holds {columns[item]}, not one item a row.")
    return (
        basket_id({tid: id_value(tid, columns[tid]) for tid in tids}),
        id_value(item, columns[item]),
        f"a row a line (--tid {','.join(tids)} --item {item})",
    )


def filtered(engine: Engine, rows: Sql | Table, where: str | None) -> Sql | Table:
    """The rows that `--where` keeps."""
    if where is None:
        return rows
    try:
        # Parsing it alone leaves a caller's transaction unharmed by a typo.
        duckdb.SQLExpression(where)
        kept = Sql(f"(from {rows} where ({where}\n))")
        engine.relation(f"from {kept}")
    except (duckdb.Error, DatabaseError) as error:
        reason = str(error).split("\n\n")[0].replace("\n", " ")
        raise UsageError(f"--where {where!r} is not a condition on these rows: {reason}") from error
    return kept


def id_value(column: str, kind: str) -> Sql:
    """A column as an id: NULL where it is blank, and text compared byte by byte."""
    name = identifier(column)
    if kind == "VARCHAR" or kind.startswith("ENUM"):
        # The collation stays with the column, so the caller's default cannot merge ids.
        text = f"{name}::varchar"
        blank = rf"regexp_full_match({text}, '[\s\pZ]*')"
        return Sql(f'(case when not {blank} then {text} end collate "binary")')
    if kind in ("DOUBLE", "FLOAT"):
        return Sql(f"nullif({name}, 'nan'::{kind})")
    return name


def basket_id(parts: dict[str, Sql]) -> Sql:
    """One tid from one or more columns. It is missing if any part is."""
    if len(parts) == 1:
        return next(iter(parts.values()))
    present = " and ".join(f"{part} is not null" for part in parts.values())
    return Sql(f"case when {present} then {quote(parts)} end")
