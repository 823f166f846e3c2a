"""Choosing the threshold that gives the K most frequent patterns."""

from collections.abc import Callable

from basketry.engine.errors import LimitError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render

# Itemsets can multiply many times over with a small fall in the threshold, so a try is cut short
# at this many rows for each one wanted, and the next is higher.
ROWS_PER_WANTED = 50
LEAST_ROWS = 50_000
# Where the answer lies beyond that, the tries get this many times the room.
GROWTH = 8


def top_count(
    engine: Engine,
    patterns: Callable[[int, int], Table | Sql],
    top: int,
    counts: range,
    max_rows: int,
) -> int | None:
    """The count of the K-th most frequent pattern, or None if `counts` holds fewer.

    `patterns(min_count, max_rows)` gives rows with a count, or raises LimitError.
    """
    # `too_high` gives too few patterns, and `too_low` more work than the budget allows.
    too_high, too_low = counts.stop, counts.start - 1
    budget = min(max_rows, max(LEAST_ROWS, top * ROWS_PER_WANTED))
    refusal = ""
    while too_high > counts.start:
        guess = (too_high + too_low) // 2
        if guess == too_low:
            if budget == max_rows:
                raise LimitError(
                    f"The top {top:,} go down to a count of {guess:,} or less. {refusal}"
                )
            too_low, budget = counts.start - 1, min(max_rows, budget * GROWTH)
        try:
            with engine.scratch_scope(f"Trying a count of {guess:,}"):
                rows = patterns(guess, budget)
                found = engine.rows(render("mine/kth_count", rows=rows, top=top))
        except LimitError as error:
            too_low, refusal = guess, str(error)
            continue
        if found:
            return int(found[0][0])
        too_high = guess
    return None
