"""Which itemsets to track, and which baskets are alike."""

from dataclasses import dataclass

import numpy as np

from basketry.hiding import covers
from basketry.hiding.covers import Bits, Flags
from basketry.hiding.problem import Ints, Problem

# Past either size, the protected itemsets with most room go untracked: memory and time
# against a risk of losing them.
MOST_TRACKED = 30_000
MOST_TRACKED_BITS = 1_600_000_000
# Itemsets whose covers are built at once: memory against calls.
CHUNK = 256


@dataclass(frozen=True)
class Market:
    """The tracked itemsets, secrets first, and the groups of baskets that hold the same ones.

    Only items that may be deleted matter here; they are numbered by their place in `items`.
    """

    items: Ints
    # Itemset by item: whether it has the item; and secret by item: whether that is a victim.
    has_item: Flags
    has_victim: Flags
    # For each item, the itemsets that lack it.
    itemsets_without: Bits
    # How far each count is on the right side of its threshold before any deletion.
    room: Ints
    # What a basket's support adds to the room: -1 for a secret, else 1.
    direction: Ints
    # How many protected itemsets each stands for; 0 for a secret.
    worth: Ints
    # For each group, the itemsets that a deletion could take from its baskets.
    held: Bits
    basket_groups: Ints

    @property
    def secret_count(self) -> int:
        return len(self.has_victim)


def open_market(problem: Problem) -> Market:
    secrets = [secret for secret in problem.secrets if secret.need > 0]
    needs = np.array([secret.need for secret in secrets])
    secret_rows = covers.padded([secret.items for secret in secrets])
    victim_rows = covers.padded([secret.victims for secret in secrets])
    items = np.unique([item for secret in secrets for item in secret.victims])
    has_victim = _membership(victim_rows, items)

    item_covers = covers.item_covers(problem)
    secret_covers = covers.itemset_covers(item_covers, secret_rows)
    # The extra, empty row is the one that NO_ITEM indexes.
    deletable = np.zeros((len(item_covers) + 1, item_covers.shape[1]), dtype=np.uint64)
    for cover, secret in zip(secret_covers, secrets, strict=True):
        deletable[list(secret.victims)] |= cover

    rooms = problem.protected_counts - problem.min_count
    at_risk = _at_risk(problem, item_covers, deletable, _reach(problem, items, has_victim, needs))
    tracked = np.array([itemsets[0] for itemsets in at_risk.values()], dtype=np.int64)
    worth = np.array([len(itemsets) for itemsets in at_risk.values()], dtype=np.int64)
    rows = np.concatenate(
        [secret_covers, *(np.frombuffer(key[0], dtype=np.uint64)[None] for key in at_risk)]
    )
    del at_risk
    rows = covers.transposed(rows, len(problem.basket_lengths))
    firsts, basket_groups = covers.distinct_rows(rows)

    has_item = np.concatenate(
        [_membership(secret_rows, items), _membership(problem.protected[tracked], items)]
    )
    return Market(
        items=items,
        has_item=has_item,
        has_victim=has_victim,
        itemsets_without=covers.pack(~has_item.T),
        room=np.concatenate([-needs, rooms[tracked]]),
        direction=np.repeat([-1, 1], [len(secrets), len(tracked)]),
        worth=np.concatenate([np.zeros_like(needs), worth]),
        held=rows[firsts],
        basket_groups=basket_groups,
    )


def _membership(padded_itemsets: Ints, items: Ints) -> Flags:
    flags = np.zeros((len(padded_itemsets), len(items)), dtype=np.bool_)
    rows, places = np.nonzero(np.isin(padded_itemsets, items))
    flags[rows, np.searchsorted(items, padded_itemsets[rows, places])] = True
    return flags


def _reach(problem: Problem, items: Ints, has_victim: Flags, needs: Ints) -> Ints:
    """The summed need of the secrets that each protected itemset shares a victim with.

    A plan without needless deletions takes no more baskets than that from it.
    """
    reach = np.zeros(len(problem.protected), dtype=np.int64)
    is_victim = np.zeros(len(problem.item_counts) + 1, dtype=np.bool_)
    for victims, need in zip(has_victim, needs, strict=True):
        is_victim[items] = victims
        reach += need * is_victim[problem.protected].any(axis=1)
    return reach


def _at_risk(
    problem: Problem, item_covers: Bits, deletable: Bits, reach: Ints
) -> dict[tuple[bytes, bytes, int], list[int]]:
    """The protected itemsets that could be lost, gathered if they can only be lost together.

    The key is the baskets that could stop holding them, their deletable items and their room.
    """
    rooms = problem.protected_counts - problem.min_count
    candidates = np.flatnonzero(reach > rooms)
    candidates = candidates[np.argsort(rooms[candidates], kind="stable")]
    most = min(MOST_TRACKED, MOST_TRACKED_BITS // len(problem.basket_lengths))
    is_deletable = covers.sizes(deletable) > 0
    at_risk: dict[tuple[bytes, bytes, int], list[int]] = {}
    for start in range(0, len(candidates), CHUNK):
        if len(at_risk) >= most:
            break
        chunk = candidates[start : start + CHUNK]
        itemsets = problem.protected[chunk]
        losable = covers.itemset_covers(item_covers, itemsets)
        losable &= np.bitwise_or.reduce(deletable[itemsets], axis=1)
        for row in np.flatnonzero(covers.sizes(losable) > rooms[chunk]):
            victims = itemsets[row][is_deletable[itemsets[row]]]
            key = losable[row].tobytes(), victims.tobytes(), int(rooms[chunk[row]])
            at_risk.setdefault(key, []).append(int(chunk[row]))
    return at_risk
