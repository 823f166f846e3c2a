"""Opening a database, and putting DuckDB's failures into plain words."""

import os
import re
from pathlib import Path

import duckdb

from basketry.engine.errors import DatabaseError, ResourceError, UsageError

Database = duckdb.DuckDBPyConnection | str | os.PathLike[str] | None

OUT_OF_MEMORY = (
    "Memory ran out. Raise --memory-limit, lower --threads, or raise the minimum support."
)
SPILL_IS_FULL = (
    "There is no room left to spill to. Free some disk space, choose another folder with "
    "--spill-dir, or raise --memory-limit."
)
DISK_IS_FULL = re.compile("No space left on device|File too large|Disk quota exceeded")
DAMAGED = re.compile("Corrupt database file|Could not read enough bytes")


def expand_home(path: str | os.PathLike[str]) -> Path:
    """Unlike Path.expanduser, this leaves the home of an unknown user as it is written."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def connect(path: str | os.PathLike[str] | None, settings: list[str]) -> duckdb.DuckDBPyConnection:
    """A connection of our own, to a file or to memory."""
    try:
        connection = duckdb.connect(":memory:" if path is None else os.fspath(path))
    except duckdb.Error as error:
        if "lock" in str(error) and "Conflicting" in str(error):
            holder = re.search(r"PID \d+", str(error))
            raise DatabaseError(
                f"{path} is in use by another process{f' ({holder[0]})' if holder else ''}. "
                "Close it there, or choose another file with --db."
            ) from error
        raise DatabaseError(
            f"Cannot open the database {path}: {explain(error)} Choose another file with --db."
        ) from error
    # DuckDB opens a data file as a view in memory, where results would silently vanish.
    stored = "select path from duckdb_databases() where database_name = current_database()"
    if path and expand_home(path).is_file() and connection.execute(stored).fetchall() == [(None,)]:
        connection.close()
        raise UsageError(f"{path} is a data file, not a database. Choose another file with --db.")
    try:
        connection.execute(";".join(settings))
    except duckdb.Error as error:
        connection.close()
        raise failure(error) from error
    return connection


def failure(error: duckdb.Error, statement: str | None = None) -> DatabaseError:
    return (ResourceError if _shortage(error) else DatabaseError)(explain(error), statement)


def explain(error: duckdb.Error) -> str:
    """DuckDB's failure in a line, with its cure if the machine or the file is at fault."""
    damaged = " The file is damaged: restore it from a copy." * bool(DAMAGED.search(str(error)))
    return _shortage(error) or _cause(error) + damaged


def _shortage(error: duckdb.Error) -> str | None:
    cause = _cause(error)
    if isinstance(error, duckdb.OutOfMemoryException) or "failed to pin block" in cause:
        return SPILL_IS_FULL if "max_temp_directory_size" in str(error) else OUT_OF_MEMORY
    if found := DISK_IS_FULL.search(cause):
        full = f"The disk is full: {found[0]}. Free some disk space, or write elsewhere."
        return SPILL_IS_FULL if "duckdb_temp_" in cause else full
    return None


def _cause(error: duckdb.Error) -> str:
    """The part of DuckDB's message that names the cause, without its echo of the statement."""
    cause = str(error).split("\n\n")[0].splitlines()[:2]
    text = " ".join(line.strip() for line in cause).rstrip(".")
    return text if text.endswith(("!", "?")) else f"{text}."
