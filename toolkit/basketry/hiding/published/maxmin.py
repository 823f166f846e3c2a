"""MaxMin1 and MaxMin2, which keep the lowest count on the border as high as they can."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import permutations

from basketry.hiding import covers
from basketry.hiding.problem import Deletions, Problem, Secret, Tuning
from basketry.hiding.published.bitsets import Counters, bitset, elements, first
from basketry.hiding.published.holdings import Holdings
from basketry.hiding.published.ledger import Ledger, flags_at

# The max-min list: each tied item, with its border itemsets of lowest count.
Tied = dict[int, int]
# The same few lists come up again and again while one secret is hidden.
REMEMBERED_LISTS = 256


class _Holders:
    """The baskets that hold one secret, as bitsets over their places in `baskets`."""

    def __init__(self, border: Holdings, secret: Secret) -> None:
        baskets = border.ledger.holders(secret)
        self.baskets: list[int] = baskets.tolist()
        self.untreated = (1 << len(baskets)) - 1

        # An untreated basket has not changed, so these answers stay true for it.
        @cache
        def holding(itemset: int) -> int:
            return bitset(flags_at(border.ledger.cover(border.items_of(itemset)), baskets))

        @lru_cache(REMEMBERED_LISTS)
        def holding_none(itemsets: int) -> int:
            free = self.untreated
            for itemset in elements(itemsets):
                free &= ~holding(itemset)
                if not free:
                    break
            return free

        self._holding_none = holding_none

    def without(self, itemsets: int) -> int:
        """The untreated baskets that hold none of these border itemsets."""
        return self.untreated & self._holding_none(itemsets)

    def take_first(self, places: int) -> int:
        place = first(places)
        self.untreated ^= 1 << place
        return self.baskets[place]


def maxmin1(problem: Problem, tuning: Tuning) -> Deletions:
    """Delete the item whose lowest border itemset is highest, from the first basket."""
    return _hide(problem, _any_basket)


def maxmin2(problem: Problem, tuning: Tuning) -> Deletions:
    """As MaxMin1, but from a basket that spares the lowest border itemsets, if there is one."""
    return _hide(problem, _sparing_basket)


def _any_basket(tied: Tied, holders: _Holders) -> tuple[int, int]:
    return min(tied), holders.untreated


def _sparing_basket(tied: Tied, holders: _Holders) -> tuple[int, int]:
    for item, lowest in tied.items():
        if free := holders.without(lowest):
            return item, free
    # Every deletion harms its own item's list. It harms another's through the itemsets in both.
    for item, other in permutations(tied, 2):
        if free := holders.without(tied[item] & tied[other]):
            return item, free
    return _any_basket(tied, holders)


def _hide(problem: Problem, choose: Callable[[Tied, _Holders], tuple[int, int]]) -> Deletions:
    ledger = Ledger(problem)
    border = Holdings(ledger, problem.protected[problem.is_border])
    counts = Counters(problem.protected_counts[problem.is_border])
    for secret in _rarest_first(problem, ledger):
        holders = _Holders(border, secret)
        affinities = {item: border.touched_by[item] for item in sorted(secret.victims)}
        for _ in range(len(holders.baskets) - secret.limit):
            item, places = choose(_max_min(affinities, counts), holders)
            counts.decrement(border.delete(holders.take_first(places), item))
    return ledger.deletions()


def _max_min(affinities: dict[int, int], counts: Counters) -> Tied:
    highest, tied = -1, {}
    for item, itemsets in affinities.items():
        if not itemsets:
            return {item: 0}
        count, lowest = counts.lowest(itemsets)
        if count > highest:
            highest, tied = count, {item: lowest}
        elif count == highest:
            tied[item] = lowest
    return tied


def _rarest_first(problem: Problem, ledger: Ledger) -> Iterator[Secret]:
    """The next secret to hide, for as long as one is left: by current count, then the longest."""
    while True:
        counts = covers.sizes(ledger.secret_covers()).tolist()
        left = [
            pair for pair in zip(counts, problem.secrets, strict=True) if pair[0] > pair[1].limit
        ]
        if not left:
            return
        yield min(left, key=lambda pair: (pair[0], -len(pair[1].items)))[1]
