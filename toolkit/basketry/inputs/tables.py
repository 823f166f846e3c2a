"""Reading rows that have types of their own: tables, Parquet and DataFrames."""

from collections.abc import Sequence

from basketry.engine.errors import UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, identifier, quote
from basketry.inputs.pairs import (
    Pairs,
    as_text,
    filtered,
    id_value,
    ids_of,
    is_nested,
    layout_of_rows,
    pairs_of,
    trimmed,
)
from basketry.inputs.reading import Reading
from basketry.inputs.wide import NUMBERED, ROW, BasketRows, pairs_of_baskets


def read_table(
    engine: Engine, rows: Sql | Table, reading: Reading, names: Sequence[str] = ()
) -> Pairs:
    """A table or bracketed query in any layout. `names` are its columns as the user has them."""
    kinds = engine.columns(f"from {rows}")
    layout = layout_of_rows(engine, rows, kinds, reading)
    if layout.kind == "pairs":
        return pairs_of(engine, rows, ids_of(layout, kinds), reading)
    first, element = layout.items[0], None
    if layout.kind == "baskets" and len(layout.items) == 1 and kinds[first].endswith("]"):
        element, cells = kinds[first].rpartition("[")[0], identifier(first)
    else:
        cells = quote([_cell(name, kinds[name]) for name in layout.items])
    for name in layout.items:
        if is_nested(element or kinds[name]):
            raise UsageError(
                f"The column {name!r} holds {kinds[name]}, not items. Choose others with --item."
            )
    labels = dict(zip(kinds, names or kinds, strict=True))
    baskets = BasketRows(
        filtered(engine, Sql(f"(select *, {NUMBERED} from {rows})"), reading.where),
        {name: id_value(name, kinds[name]) for name in layout.keys},
        identifier(ROW),
        cells,
        [labels[name] for name in layout.items],
        element,
    )
    return pairs_of_baskets(engine, baskets, layout)


def _cell(name: str, kind: str) -> Sql:
    return trimmed(identifier(name)) if kind == "VARCHAR" else as_text(name, kind)
