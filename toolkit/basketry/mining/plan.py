"""Choosing how to count, from the frequent items' counts. The result is the same either way."""

from dataclasses import dataclass

from basketry.engine.session import Engine
from basketry.engine.templates import Table

WORD_BITS = 64
# Wider rows of a cover save joins, but cost planning time and carry more empty words.
WIDTHS = (1, 2, 4, 8, 16)

# Rough costs in nanoseconds. Only their ratios matter.
SPARSE_LINE_COST = 200
SPARSE_PAIR_COST = 20
# Includes the deeper levels, where a cover over all baskets is longer than one within an item's.
DENSE_WORD_COST = 8

# The pairs that one batch of first items holds in memory. Fewer means more passes.
BATCH_PAIRS = 100_000_000


@dataclass(frozen=True)
class Plan:
    # Skip pair counting, and intersect covers of single items.
    dense: bool
    # The words in one row of a cover.
    width: int
    batch_pairs: int = BATCH_PAIRS


def choose_plan(engine: Engine, items: Table, baskets: int) -> Plan:
    lines, typical_count = engine.row(f"select sum(count), median(count) from {items}")
    sparse_cost = lines * (SPARSE_LINE_COST + SPARSE_PAIR_COST * lines / baskets / 2)
    dense_cost = items.rows**2 / 2 * baskets / WORD_BITS * DENSE_WORD_COST
    dense = dense_cost < sparse_cost
    bits = baskets if dense else 2 * typical_count
    return Plan(dense, next((each for each in WIDTHS if each * WORD_BITS >= bits), WIDTHS[-1]))
