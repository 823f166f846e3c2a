"""Choosing how to count, from the frequent items' counts. The result is the same either way."""

from dataclasses import dataclass

from basketry.engine.session import Engine
from basketry.engine.templates import Table

WORD_BITS = 64
# A longer cover is cut into blocks, since DuckDB holds 2,048 values at a time.
BLOCK_BITS = 65_536

# Rough costs in nanoseconds. Only their ratios matter.
SPARSE_LINE_COST = 200
SPARSE_PAIR_COST = 20
# Includes the deeper levels, where a cover over all baskets is longer than one within an item's.
DENSE_WORD_COST = 25

# The pairs that one batch of first items holds in memory. Fewer means more passes.
BATCH_PAIRS = 100_000_000


@dataclass(frozen=True)
class Plan:
    # Skip pair counting, and intersect covers of single items.
    dense: bool
    block_bits: int = BLOCK_BITS
    batch_pairs: int = BATCH_PAIRS


def choose_plan(engine: Engine, items: Table, baskets: int) -> Plan:
    lines = engine.value(f"select sum(count) from {items}")
    sparse_cost = lines * (SPARSE_LINE_COST + SPARSE_PAIR_COST * lines / baskets / 2)
    dense_cost = items.rows**2 / 2 * baskets / WORD_BITS * DENSE_WORD_COST
    return Plan(dense=dense_cost < sparse_cost)
