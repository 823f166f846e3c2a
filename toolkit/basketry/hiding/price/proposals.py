"""The first half of a round: each lot of a block undoes some deletions and chooses afresh.

Prices are rounded so that the matrix products are exact, and so the same for any number of
threads. Proposals are only guesses: `trading` checks each at the exact prices.
"""

import numpy as np
from numpy.typing import NDArray

from basketry.hiding import covers
from basketry.hiding.covers import Flags
from basketry.hiding.price.plan import Plan
from basketry.hiding.price.prices import LINE_PRICE, Prices
from basketry.hiding.problem import Floats, Ints

# A lot undoes one deletion, and each other with one of these chances: small steps and large.
UNDO_CHANCES = (0.0, 0.3, 1.0)
# The chance that it may not redo that one deletion, which forces something new.
BAN_CHANCE = 0.5
# Items are ranked with a random factor up to this: variety against greed.
NOISE = 1.7
# Proposals see a sample of about this many protected itemsets: time against good guesses.
SAMPLE_SIZE = 384
# Itemsets cheaper than this are sampled even when there is space for them all.
SMALL_PRICE = 0.02
# Whole numbers up to this add up exactly in 32-bit floats, with a bit to spare.
EXACT_FLOAT32 = 2**23
SECRET_PRICE_UNIT = 2.0**-10


def propose(
    plan: Plan, lots: Ints, prices: Prices, rng: np.random.Generator, *, undo: bool
) -> Flags:
    """For each lot, the items that it would rather delete."""
    market = plan.market
    deleted = plan.deleted[lots]
    banned = _undo_some(deleted, rng) if undo else np.full(len(lots), -1)
    # Each price is taken halfway through the step that a deletion makes.
    price = prices.at(plan.room - market.direction / 2)
    secret_prices = np.ceil(price[: market.secret_count] / SECRET_PRICE_UNIT) * SECRET_PRICE_UNIT
    gain_by_item = market.has_victim * secret_prices[:, None]
    secrets_without = ~market.has_item[: market.secret_count].T

    sample, sample_prices = _sample(price[market.secret_count :], rng)
    sample += market.secret_count
    unit = max(float(sample_prices.sum()), 1.0) / EXACT_FLOAT32
    units = np.round(sample_prices / unit).astype(np.float32)
    cost_by_item = market.has_item[sample] * units[:, None]
    sample_without = np.ascontiguousarray(~market.has_item[sample].T)

    supported = plan.supported(lots, deleted)
    secrets = covers.unpack(supported, market.secret_count)
    protected = _columns(supported, sample)
    rows = np.arange(len(lots))
    while len(rows):
        gain = secrets.astype(np.float64) @ gain_by_item
        cost = protected.astype(np.float32) @ cost_by_item
        # Few items of a lot gain anything, so the ranking looks at those alone.
        lines = np.flatnonzero(gain > LINE_PRICE)
        ratio = gain.ravel()[lines] / (cost.ravel()[lines] * unit + LINE_PRICE)
        places, items = np.divmod(lines, gain.shape[1])
        pays = (ratio > 1) & (items != banned[rows[places]])
        places, items = places[pays], items[pays]
        best = _best_of_each(places, ratio[pays] * rng.uniform(1, NOISE, len(places)))
        places, items = places[best], items[best]
        deleted[rows[places], items] = True

        secrets = secrets[places] & secrets_without[items]
        going = secrets.any(axis=1)
        places, items, secrets = places[going], items[going], secrets[going]
        rows, protected = rows[places], protected[places] & sample_without[items]
    return deleted


def _undo_some(deleted: Flags, rng: np.random.Generator) -> Ints:
    """Undo deletions in place, and return the item that each lot may not redo, or -1."""
    rows, items = np.divmod(np.flatnonzero(deleted), deleted.shape[1])
    undone = rng.random(len(rows)) < rng.choice(UNDO_CHANCES, len(deleted))[rows]
    first = _best_of_each(rows, rng.random(len(rows)))
    undone[first] = True
    deleted[rows[undone], items[undone]] = False
    banned = np.full(len(deleted), -1)
    banned[rows[first]] = np.where(rng.random(len(first)) < BAN_CHANCE, items[first], -1)
    return banned


def _best_of_each(rows: Ints, scores: Floats) -> Ints:
    """For each distinct row, which are sorted, the place of its highest score."""
    highest = np.zeros(rows[-1] + 1 if len(rows) else 0)
    np.maximum.at(highest, rows, scores)
    places = np.full(len(highest), -1)
    best = np.flatnonzero(scores == highest[rows])
    np.maximum.at(places, rows[best], best)
    return places[places >= 0]


def _sample(prices: Floats, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Priority sampling: dear itemsets are all kept, and a few cheap ones stand for the rest."""
    priority = prices / (1 - rng.random(len(prices)))
    threshold = SMALL_PRICE
    if len(prices) > SAMPLE_SIZE:
        threshold = max(threshold, np.partition(priority, -SAMPLE_SIZE)[-SAMPLE_SIZE])
    sample = np.flatnonzero(priority > threshold)
    return sample, np.maximum(prices[sample], threshold)


def _columns(bits: covers.Bits, columns: Ints) -> Flags:
    octets: NDArray[np.uint8] = np.take(bits.view(np.uint8), columns // 8, axis=1)
    flags: Flags = (octets & (1 << columns % 8).astype(np.uint8)) != 0
    return flags
