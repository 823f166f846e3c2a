"""Reading a file, whatever its format."""

from dataclasses import replace
from pathlib import Path

from basketry.engine.errors import DatabaseError, InputError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, quote
from basketry.inputs.cells import pairs_of_cells
from basketry.inputs.delimited import read_delimited
from basketry.inputs.fimi import is_fimi, read_fimi
from basketry.inputs.objects import read_objects
from basketry.inputs.pairs import Pairs, choose_pairs
from basketry.inputs.reading import Reading
from basketry.inputs.text import RawFile


def find_file(word: str) -> Path | None:
    """The absolute path that a word names, if there is a file there."""
    try:
        path = Path(word).expanduser()
        return path.resolve() if path.is_file() else None
    except (OSError, RuntimeError):
        # The word is too long for a path, or names the home of an unknown user.
        return None


def stem(path: Path) -> str:
    """The default name of a file's dataset."""
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem


def read_file(engine: Engine, path: Path, reading: Reading) -> Pairs:
    """A file's pairs. Its first bytes tell a binary format, and its extension a text format."""
    file = RawFile.open(path)
    if file.head.startswith(b"PAR1") or file.extension == ".parquet":
        rows = f"read_parquet({quote(file.pattern)}, hive_partitioning = false)"
        return _read_typed(engine, file, "Parquet", Sql(rows), reading)
    if file.head[8:12] == b"DUCK" and b"\0" in file.head[:20]:
        rows = f"read_duckdb({quote(file.pattern)}, table_name = 'lines')"
        return _read_typed(engine, file, "a DuckDB file with a table 'lines'", Sql(rows), reading)
    if file.head.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path.name} is a spreadsheet or a zip archive. Save its rows as CSV.")
    if is_fimi(file, reading):
        return read_fimi(engine, file, reading)
    if file.extension in (".json", ".jsonl", ".ndjson"):
        return pairs_of_cells(engine, read_objects(engine, file, reading), reading)
    return pairs_of_cells(engine, read_delimited(engine, file, reading), reading)


def _read_typed(engine: Engine, file: RawFile, kind: str, rows: Sql, reading: Reading) -> Pairs:
    try:
        pairs = choose_pairs(engine, rows, reading)
    except DatabaseError as error:
        cure = "Export it again." if kind == "Parquet" else "Open it with --db, and name a table."
        raise InputError(f"Cannot read {file.name} as {kind}: {error} {cure}") from error
    return replace(pairs, description=f"{kind}, {pairs.description}")
