"""Opening a database, and putting DuckDB's failures into plain words."""

import os
import re
from pathlib import Path

import duckdb

from basketry.engine.errors import DatabaseError, UsageError

Database = duckdb.DuckDBPyConnection | str | os.PathLike[str] | None


def expand_home(path: str | os.PathLike[str]) -> Path:
    """Unlike Path.expanduser, this leaves the home of an unknown user as it is written."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def connect(path: str | os.PathLike[str] | None) -> duckdb.DuckDBPyConnection:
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
    return connection


def explain(error: duckdb.Error) -> str:
    """The part of DuckDB's message that names the cause, without its echo of the statement."""
    cause = str(error).split("\n\n")[0].splitlines()[:2]
    return " ".join(line.strip() for line in cause).rstrip(".") + "."
