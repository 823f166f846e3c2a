"""Choosing the threshold that gives the K most frequent patterns."""

from collections.abc import Callable

from basketry.engine.errors import LimitError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render

# Itemsets can multiply many times over with a small fall in the threshold, so a try is cut short
# at this many rows for each one wanted, and the next is higher.
ROWS_PER_WANTED = 50
LEAST_ROWS = 50_000


def top_count(
    engine: Engine,
    patterns: Callable[[int, int], Table | Sql],
    top: int,
    counts: range,
    max_rows: int,
) -> int:
    """The count of the K-th most frequent pattern, or the lowest of `counts` if there are fewer.

    `patterns(min_count, max_rows)` gives rows with a count, or raises LimitError.
    """
    too_high, too_low = counts.stop, counts.start - 1
    budget = min(max_rows, max(LEAST_ROWS, top * ROWS_PER_WANTED))
    while too_high > counts.start:
        if too_low + 1 == too_high:
            too_low, budget = too_low - 1, max_rows
            guess = too_high - 1
        else:
            guess = max((too_high + too_low) // 2, too_low + 1)
        try:
            with engine.scratch_scope(f"Trying a count of {guess:,}"):
                rows = patterns(guess, budget)
                found = engine.rows(render("mine/kth_count", rows=rows, top=top))
        except LimitError:
            if budget == max_rows and guess == too_high - 1:
                raise
            too_low = guess
            continue
        if found:
            return int(found[0][0])
        too_high, too_low = guess, counts.start - 1 if budget == max_rows else too_low
    return counts.start
