"""From a plan in mid-run to one that hides everything and has no needless deletion."""

import numpy as np

from basketry.hiding.price.plan import Plan
from basketry.hiding.price.prices import HIGHEST_PRICE, Prices
from basketry.hiding.price.trading import LARGEST_BLOCK, moves_to, trade
from basketry.hiding.problem import Ints

# The offer for hiding what still shows starts here and grows by this factor, so that cheap
# deletions go first. Slower growth is thriftier and takes longer.
FIRST_OFFER = 0.5
OFFER_GROWTH = 4.0
# Each offer but the highest is made to at most this many lots: time against thrift.
LOTS_PER_OFFER = 2000


def finished(plan: Plan, prices: Prices, rng: np.random.Generator) -> Plan:
    plan = plan.copy()
    _hide_the_rest(plan, prices, rng)
    while _restore_needless(plan, prices):
        pass
    return plan


def _hide_the_rest(plan: Plan, prices: Prices, rng: np.random.Generator) -> None:
    secret_count = plan.market.secret_count
    offer = FIRST_OFFER
    while (showing := plan.room[:secret_count] < 0).any():
        held = plan.secrets_held(np.arange(len(plan.sizes)), plan.deleted)
        lots = rng.permutation(np.flatnonzero(held[:, showing].any(axis=1)))
        if offer < HIGHEST_PRICE:
            lots = lots[:LOTS_PER_OFFER]
        trade(plan, lots, prices.with_firm_secrets(secret_count, offer), rng, undo=False)
        offer = min(HIGHEST_PRICE, offer * OFFER_GROWTH)


def _restore_needless(plan: Plan, prices: Prices) -> bool:
    """Restore lines that no secret needs deleted, dearest first. Says whether there were any."""
    lots, items = _needless_lines(plan)
    if not len(lots):
        return False
    deleted = plan.deleted[lots]
    deleted[np.arange(len(lots)), items] = False
    moves = moves_to(plan, lots, deleted)
    gains = moves.gains(prices.at(plan.room + 0.5), np.zeros(len(plan.room)))
    starts = np.searchsorted(moves.moves, np.arange(len(lots) + 1))
    unmoved, taken = plan.sizes.copy(), np.zeros_like(lots)
    for move in np.argsort(-gains, kind="stable"):
        entries = slice(starts[move], starts[move + 1])
        itemsets, steps = moves.itemsets[entries], moves.steps[entries]
        size = plan.room[itemsets[steps < 0]].min(initial=unmoved[lots[move]])
        if size:
            taken[move] = size
            unmoved[lots[move]] -= size
            plan.room[itemsets] += size * steps
    plan.split(lots, deleted, taken)
    return True


def _needless_lines(plan: Plan) -> tuple[Ints, Ints]:
    """Some of the lots and items whose return would bring back no secret that is at its limit."""
    lots, items = np.nonzero(plan.deleted)
    at_limit = plan.room[: plan.market.secret_count] == 0
    needless = np.zeros(len(lots), dtype=np.bool_)
    for start in range(0, len(lots), 8 * LARGEST_BLOCK):
        part = slice(start, start + 8 * LARGEST_BLOCK)
        deleted = plan.deleted[lots[part]]
        deleted[np.arange(len(deleted)), items[part]] = False
        returning = plan.secrets_held(lots[part], deleted)
        returning &= plan.market.has_item[: len(at_limit)].T[items[part]]
        needless[part] = ~returning[:, at_limit].any(axis=1)
    chosen = np.flatnonzero(needless)[: 2 * LARGEST_BLOCK]
    return lots[chosen], items[chosen]
