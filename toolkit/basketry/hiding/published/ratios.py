"""Aggregate, Disaggregate and Hybrid, which rank by secrets touched per protected itemset."""

from collections.abc import Iterator

import numpy as np

from basketry.hiding import covers
from basketry.hiding.problem import WHOLE_BASKET, Deletions, Ints, Problem, Secret, Tuning
from basketry.hiding.published.bitsets import Counters, bitset, elements
from basketry.hiding.published.holdings import Holdings
from basketry.hiding.published.ledger import Ledger

# Stands in for no protected itemset touched, so that such a deletion ranks above any other.
HARMLESS = 0.5
# Ratios are kept in pages that know their own best, so that finding the best reads two short rows.
PAGE = 512


def aggregate(problem: Problem, tuning: Tuning) -> Deletions:
    """Delete the whole basket with the best ratio."""
    ranking = _Ranking(problem, *_whole_baskets(problem))
    for basket, _ in ranking:
        ranking.delete(basket, WHOLE_BASKET)
    return ranking.ledger.deletions()


def disaggregate(problem: Problem, tuning: Tuning) -> Deletions:
    """Delete the line with the best ratio."""
    victims = [item for secret in problem.secrets for item in secret.victims]
    lines = np.isin(problem.line_items, victims)
    ranking = _Ranking(problem, problem.line_baskets[lines], problem.line_items[lines])
    for basket, item in ranking:
        ranking.delete(basket, item)
    return ranking.ledger.deletions()


def hybrid(problem: Problem, tuning: Tuning) -> Deletions:
    """From the basket with the best ratio, delete the line with the best ratio."""
    ranking = _Ranking(problem, *_whole_baskets(problem))
    for basket, _ in ranking:
        ranking.delete(basket, ranking.best_item(basket))
    return ranking.ledger.deletions()


def _whole_baskets(problem: Problem) -> tuple[Ints, Ints]:
    size = len(problem.basket_lengths)
    return np.arange(size), np.full(size, WHOLE_BASKET)


class _Ranking:
    """Candidate deletions, sorted by basket, with the live itemsets that each would touch.

    A secret is live until it is hidden, and a protected itemset until it is lost. Both are tracked
    in one list, the secrets first.
    """

    def __init__(self, problem: Problem, baskets: Ints, items: Ints) -> None:
        self.ledger = Ledger(problem)
        self._secrets = [secret for secret in problem.secrets if secret.need > 0]
        self._holdings = Holdings(self.ledger, _stacked(self._secrets, problem.protected))
        spare = np.array([secret.need - 1 for secret in self._secrets], np.int64)
        self._spare = Counters(np.append(spare, problem.protected_counts - problem.min_count))
        self._live = self._holdings.touched_by[WHOLE_BASKET]
        self._secret_bits = (1 << len(self._secrets)) - 1
        self._hidden_by = {WHOLE_BASKET: self._secret_bits}
        for item in {item for secret in self._secrets for item in secret.victims}:
            self._hidden_by[item] = bitset(
                np.array([item in each.victims for each in self._secrets])
            )

        self._baskets, self._items = baskets, items
        self._starts = np.searchsorted(baskets, np.arange(len(problem.basket_lengths) + 1)).tolist()
        self._of_item = {}
        for item in self._hidden_by:
            if len(candidates := np.flatnonzero(items == item)):
                self._of_item[item] = candidates, baskets[candidates]
        self._pages = np.zeros((len(baskets) // PAGE + 1, PAGE))
        self._ratios = self._pages.ravel()
        self._gains, self._harms = np.zeros((2, len(baskets)), np.int32)
        for itemset in range(len(self._holdings.itemsets)):
            self._count(itemset, +1)
        self._ratios[: len(baskets)] = self._gains / np.maximum(self._harms, HARMLESS)
        self._page_bests = self._pages.max(axis=1)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The best candidate of the moment, until every secret is hidden."""
        while self._live & self._secret_bits:
            page = int(self._page_bests.argmax())
            best = page * PAGE + int(self._pages[page].argmax())
            yield self._baskets.item(best), self._items.item(best)

    def best_item(self, basket: int) -> int:
        held = self._holdings[basket] & self._live
        secrets = held & self._secret_bits
        victims = {item for place in elements(secrets) for item in self._secrets[place].victims}
        best_ratio, best = 0.0, WHOLE_BASKET
        for item in sorted(victims):
            gain, harm = self._touched(held, item)
            if (ratio := gain / (harm or HARMLESS)) > best_ratio:
                best_ratio, best = ratio, item
        return best

    def delete(self, basket: int, item: int) -> None:
        ended = self._spare.decrement(self._holdings.delete(basket, item) & self._live)
        if ended:
            self._live ^= ended
            for itemset in elements(ended):
                for changed in self._count(itemset, -1):
                    harms = np.maximum(self._harms[changed], HARMLESS)
                    self._ratios[changed] = self._gains[changed] / harms
            self._page_bests = self._pages.max(axis=1)
        held = self._holdings[basket] & self._live
        start, end = self._starts[basket : basket + 2]
        for candidate in range(start, end):
            gain, harm = self._touched(held, self._items.item(candidate))
            self._gains[candidate], self._harms[candidate] = gain, harm
            self._ratios[candidate] = gain / (harm or HARMLESS)
        for page in range(start // PAGE, (end - 1) // PAGE + 1):
            ratios = self._pages[page]
            self._page_bests[page] = ratios[ratios.argmax()]

    def _touched(self, held: int, item: int) -> tuple[int, int]:
        """How many secrets among `held` this deletion serves, and protected itemsets it harms."""
        gain = (held & self._hidden_by.get(item, 0)).bit_count()
        protected = (held & self._holdings.touched_by[item]) >> len(self._secrets)
        return gain, protected.bit_count()

    def _count(self, itemset: int, change: int) -> list[Ints]:
        """Count an itemset in or out of the candidates that touch it, and return those."""
        items = self._holdings.items_of(itemset)
        holders = covers.members(self.ledger.cover(items))
        tally = self._harms
        if itemset < len(self._secrets):
            tally, items = self._gains, list(self._secrets[itemset].victims)
        changed = []
        for item in (WHOLE_BASKET, *items):
            if item in self._of_item:
                candidates, baskets = self._of_item[item]
                whole = item == WHOLE_BASKET
                changed.append(holders if whole else candidates[baskets.searchsorted(holders)])
                tally[changed[-1]] += change
        return changed


def _stacked(secrets: list[Secret], protected: Ints) -> Ints:
    rows = [secret.items for secret in secrets] + [tuple(row) for row in protected.tolist()]
    return covers.padded(rows)
