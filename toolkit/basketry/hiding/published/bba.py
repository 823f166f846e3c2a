"""The border-based algorithm, which weighs each border itemset by how near it is to being lost."""

from collections import defaultdict
from math import inf, isqrt

import numpy as np

from basketry.hiding.problem import NO_ITEM, Deletions, Floats, Ints, Problem, Secret, Tuning
from basketry.hiding.published.bitsets import flags_of
from basketry.hiding.published.holdings import Holdings
from basketry.hiding.published.ledger import Ledger

# A weight of 1. Weights are whole numbers, so a sum is the same in whatever order it is taken.
ONE = 2**24
# The shortest shortlist: a longer one costs more at each deletion, and is redrawn less often.
SHORTLIST = 64


def bba(problem: Problem, tuning: Tuning) -> Deletions:
    """Delete the item of least impact on the border, from the basket where it weighs least."""
    ledger = Ledger(problem)
    border = Holdings(ledger, problem.protected[problem.is_border])
    counts = problem.protected_counts[problem.is_border]
    for secret in sorted(problem.secrets, key=lambda each: (-len(each.items), each.count)):
        holders = ledger.holders(secret).tolist()
        if len(holders) <= secret.limit:
            continue
        weights = _Weights(problem, secret, counts)
        untreated = set(holders)
        queues: dict[int, _Queue] = {}
        for _ in range(len(holders) - secret.limit):
            item = weights.least_impact()
            if item not in queues:
                queues[item] = _Queue(border, item, untreated, weights.places)
            basket, touched = queues[item].take_lightest(weights.now)
            border.delete(basket, item)
            weights.lower_counts(touched)
        counts[weights.places] = weights.counts
    return ledger.deletions()


class _Weights:
    """The weights of the border itemsets that hiding one secret can touch."""

    def __init__(self, problem: Problem, secret: Secret, counts: Ints) -> None:
        itemsets = problem.protected[problem.is_border]
        self._victims = sorted(secret.victims)
        has_victim = np.array([(itemsets == item).any(axis=1) for item in self._victims])
        self.places = np.flatnonzero(has_victim.any(axis=0))
        has_victim = has_victim[:, self.places]
        is_inside = np.isin(itemsets[self.places], [*secret.items, NO_ITEM]).all(axis=1)
        self._interval_ends = np.vstack([has_victim & is_inside, has_victim]).astype(np.float64)

        self.counts = counts[self.places]
        self._min_count = problem.min_count
        self._original = problem.protected_counts[problem.is_border][self.places]
        self._step = ONE / np.maximum(self._original - problem.min_count, 1)
        self._penalty = len(itemsets) + 1
        self.now = self._weigh()

    def _weigh(self) -> Floats:
        return np.where(
            self.counts > self._min_count,
            np.rint((self._original + 1 - self.counts) * self._step),
            (self._penalty + self._min_count - self.counts) * ONE,
        )

    def lower_counts(self, touched: Ints) -> None:
        self.counts[touched] -= 1
        self.now = self._weigh()

    def least_impact(self) -> int:
        """An item whose impact interval no other lies below: by the low end, then the high."""
        ends = self._interval_ends.dot(self.now).tolist()
        return min(zip(ends, ends[len(self._victims) :], self._victims, strict=False))[2]


class _Queue:
    """The untreated baskets, grouped by the border itemsets that deleting one item would touch.

    Weights only rise. So while the lightest group on a shortlist weighs less than the groups
    off it did when it was drawn up, it is the lightest of all.
    """

    def __init__(self, border: Holdings, item: int, untreated: set[int], places: Ints) -> None:
        self._untreated = untreated
        groups, with_item = defaultdict(list), border.touched_by[item]
        for basket in sorted(untreated):
            groups[border[basket] & with_item].append(basket)
        self._baskets = [group[::-1] for group in groups.values()]
        self._touched = [flags_of(key, len(border.itemsets))[places].nonzero()[0] for key in groups]
        self._line_groups = np.repeat(np.arange(len(groups)), [len(each) for each in self._touched])
        self._line_places = np.concatenate(self._touched)
        self._emptied = np.zeros(len(groups))
        self._shortlist: list[int] = []

    def take_lightest(self, weights: Floats) -> tuple[int, Ints]:
        """A basket of the lightest group, and the itemsets that its deletion touches."""
        if not self._shortlist:
            self._draw_shortlist(weights)
        while True:
            sums = self._matrix.dot(weights[self._columns]) + self._short_emptied
            row = int(sums.argmin())
            group = self._shortlist[row]
            if (sums.item(row), group) > self._best_of_rest:
                self._draw_shortlist(weights)
                continue
            baskets = self._baskets[group]
            while baskets:
                basket = baskets.pop()
                if basket in self._untreated:
                    self._untreated.remove(basket)
                    return basket, self._touched[group]
            self._emptied[group] = self._short_emptied[row] = inf

    def _draw_shortlist(self, weights: Floats) -> None:
        size = len(self._baskets)
        sums = np.bincount(self._line_groups, weights[self._line_places], size) + self._emptied
        ranked = np.argsort(sums, kind="stable")
        length = max(SHORTLIST, isqrt(size))
        self._best_of_rest = (
            (sums.item(ranked[length]), ranked.item(length)) if length < size else (inf, size)
        )
        self._shortlist = sorted(ranked[:length].tolist())
        touched = [self._touched[group] for group in self._shortlist]
        self._columns, columns = np.unique(np.concatenate(touched), return_inverse=True)
        self._matrix = np.zeros((len(touched), len(self._columns)))
        self._matrix[
            np.repeat(np.arange(len(touched)), [len(each) for each in touched]), columns
        ] = 1
        self._short_emptied = self._emptied[self._shortlist]
