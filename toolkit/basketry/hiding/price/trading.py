"""A round: lots propose other deletions, and baskets move while that pays at current prices."""

from dataclasses import dataclass

import numpy as np

from basketry.hiding import covers
from basketry.hiding.covers import Flags
from basketry.hiding.price.plan import Plan
from basketry.hiding.price.prices import LINE_PRICE, Prices
from basketry.hiding.price.proposals import propose
from basketry.hiding.problem import Floats, Ints

# Lots of a block propose at the same prices. Small blocks see fresher ones, large ones are faster.
BLOCKS_PER_ROUND = 10
SMALLEST_BLOCK = 32
LARGEST_BLOCK = 2048
# A block ends after this many refusals in a row, since its prices have gone stale.
MOST_REFUSALS = 24
# Gains under this are not worth the time of a move.
SMALLEST_GAIN = 1e-3


@dataclass(frozen=True)
class Moves:
    """What moving one basket of each lot does: an entry for each room that changes, by move."""

    # For each entry: its move, its itemset, and the change of room, 1 or -1.
    moves: Ints
    itemsets: Ints
    steps: Ints
    # For each move, the price of the lines that it saves.
    savings: Floats

    def gains(self, price_up: Floats, price_down: Floats) -> Floats:
        """What each move earns, given each itemset's price for a step up and a step down."""
        prices = np.concatenate([price_up, -price_down])
        entries = prices[self.itemsets + len(price_up) * (self.steps < 0)]
        return self.savings + np.bincount(self.moves, entries, len(self.savings))

    def total(self, sizes: Ints, step: int, itemset_count: int) -> Ints:
        """For each itemset, the baskets that change its room by `step` if `sizes` move."""
        weights = sizes[self.moves] * (self.steps == step)
        return np.bincount(self.itemsets, weights, itemset_count).astype(np.int64)


def trade(
    plan: Plan, lots: Ints, prices: Prices, rng: np.random.Generator, *, undo: bool = True
) -> None:
    """Visit these lots once. Without `undo`, deletions are only added."""
    block_size = min(LARGEST_BLOCK, max(SMALLEST_BLOCK, -(-len(lots) // BLOCKS_PER_ROUND)))
    accepted = []
    for start in range(0, len(lots), block_size):
        block = lots[start : start + block_size]
        deleted = propose(plan, block, prices, rng, undo=undo)
        differs = (deleted != plan.deleted[block]).any(axis=1)
        block, deleted = block[differs], deleted[differs]
        sizes = _accept(moves_to(plan, block, deleted), plan.sizes[block], plan.room, prices)
        accepted.append((block[sizes > 0], deleted[sizes > 0], sizes[sizes > 0]))
    plan.split(*map(np.concatenate, zip(*accepted, strict=True)))


def moves_to(plan: Plan, lots: Ints, deleted: Flags) -> Moves:
    before, after = plan.supported(lots, plan.deleted[lots]), plan.supported(lots, deleted)
    # Side by side, so that one pass finds the itemsets that return and those that go.
    moves, columns = covers.set_bits(np.hstack([after & ~before, before & ~after]))
    width = before.shape[1] * covers.WORD_BITS
    goes = columns >= width
    itemsets = columns - width * goes
    steps = plan.market.direction[itemsets] * (1 - 2 * goes)
    savings = LINE_PRICE * (plan.deleted[lots].sum(axis=1) - deleted.sum(axis=1))
    return Moves(moves, itemsets, steps, savings)


def _accept(moves: Moves, sizes: Ints, room: Ints, prices: Prices) -> Ints:
    """How many baskets make each move. Updates `room`."""
    gains = moves.gains(prices.at(room + 0.5), prices.at(room - 0.5))
    wanted = sizes * (gains > SMALLEST_GAIN)
    taken = np.zeros_like(sizes)
    if np.count_nonzero(wanted) > SMALLEST_BLOCK and len(moves.moves) < 32 * len(sizes):
        taken = _accept_together(moves, wanted, room, prices)

    waiting = np.flatnonzero(wanted > taken)
    starts = np.searchsorted(moves.moves, np.arange(len(sizes) + 1)).tolist()
    refusals = 0
    for move in waiting[np.argsort(-gains[waiting], kind="stable")].tolist():
        entries = slice(starts[move], starts[move + 1])
        itemsets, steps = moves.itemsets[entries], moves.steps[entries]
        size = _paying_size(int(sizes[move]), moves.savings[move], itemsets, steps, room, prices)
        refusals = 0 if size else refusals + 1
        if size:
            taken[move] = size
            room[itemsets] += size * steps
        elif refusals == MOST_REFUSALS:
            break
    return taken


def _accept_together(moves: Moves, wanted: Ints, room: Ints, prices: Prices) -> Ints:
    """Take at once the moves that pay even if every other move spoils their prices."""
    ups, downs = moves.total(wanted, 1, len(room)), moves.total(wanted, -1, len(room))
    gains = moves.gains(prices.at(room + ups - 0.5), prices.at(room - downs + 0.5))
    taken: Ints = wanted * (gains > SMALLEST_GAIN)
    room += moves.total(taken, 1, len(room)) - moves.total(taken, -1, len(room))
    return taken


def _paying_size(
    size: int, saving: float, itemsets: Ints, steps: Ints, room: Ints, prices: Prices
) -> int:
    """Halve the number of baskets until the last one to move still gains."""
    halvings = size >> np.arange(size.bit_length())
    midpoints = room[itemsets] + (halvings[:, None] - 0.5) * steps
    gains = (prices.at(midpoints, itemsets) * steps).sum(axis=1)
    for halving, gain in zip(halvings.tolist(), gains.tolist(), strict=True):
        if gain + saving > SMALLEST_GAIN:
            return int(halving)
    return 0
