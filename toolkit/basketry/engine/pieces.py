"""Cutting lines into pieces of whole baskets, for the aggregates that DuckDB cannot spill."""

from itertools import pairwise

from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render

# The memory allowed for each line of a piece. Less means fewer passes, and less room to spare.
BYTES_PER_LINE = 200
# So few lines fit under any limit.
LEAST_PIECE = 100_000
HASHES = 2**64


def piece_count(lines: int, memory_limit: int) -> int:
    return 1 + lines // max(LEAST_PIECE, memory_limit // BYTES_PER_LINE)


def cut(lines: Table | Sql, pieces: int) -> list[Table | Sql]:
    """A table or bracketed query of lines as so many, with each basket in just one."""
    if pieces == 1:
        return [lines]
    return [Sql(f"({render('load/piece', lines=lines, **each)})") for each in hash_ranges(pieces)]


def hash_ranges(pieces: int) -> list[dict[str, int]]:
    edges = pairwise(HASHES * piece // pieces for piece in range(pieces + 1))
    return [{"lowest": start, "highest": end - 1} for start, end in edges]


def cut_to_fit(engine: Engine, lines: Table | Sql, size: int) -> list[Table | Sql]:
    return cut(lines, 1 if size < LEAST_PIECE else piece_count(size, engine.memory_limit))
