"""FIMI files: a basket a line, with spaces between its items."""

import io
import re
from dataclasses import replace

from basketry.engine.errors import InputError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, render
from basketry.inputs.cells import Cells, pairs_of_cells
from basketry.inputs.pairs import Pairs
from basketry.inputs.reading import Reading
from basketry.inputs.text import RawFile, stream


def is_fimi(file: RawFile, reading: Reading) -> bool:
    """Delimited files are called .dat too, and those are the ones with columns to choose."""
    chosen = reading.tid is not None or reading.item is not None
    lines = file.head.splitlines()
    delimited = sum(bool(re.search(rb"[,;|]", line)) for line in lines) > len(lines) / 2
    return file.extension == ".dat" and not chosen and not delimited


def read_fimi(engine: Engine, file: RawFile, reading: Reading) -> Pairs:
    table = stream(engine, _items_query(file)) if file.utf8_head() else None
    if table is None:
        lines = io.StringIO(file.decode()[0], newline=None)
        table = engine.scratch("cells", _items_query(RawFile.temporary(engine, lines)))
    for line, item in engine.rows(render("load/fimi_misfit", lines=table)):
        raise InputError(
            f"Line {line:,} of {file.name} holds {item[:60]!r}, which is not a FIMI item like the "
            "rest. Keep only baskets, one a line, with spaces between their items."
        )
    pairs = pairs_of_cells(engine, Cells(table, ["tid", "item"], "FIMI"), reading)
    return replace(pairs, description="FIMI, a basket a line (the tid is the line number)")


def _items_query(file: RawFile) -> Sql:
    return render("load/fimi_items", path=file.pattern, compression=file.compression)
