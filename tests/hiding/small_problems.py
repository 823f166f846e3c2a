"""Hiding problems and their outcomes, by brute force."""

import random
from collections import Counter
from itertools import combinations

import numpy as np

from basketry.hiding.covers import padded
from basketry.hiding.problem import Problem, Secret


def counts_of(baskets):
    return Counter(
        itemset
        for basket in baskets
        for length in range(1, len(basket) + 1)
        for itemset in combinations(sorted(basket), length)
    )


class Case:
    """Baskets of small integers, and secrets as (items, victims, limit)."""

    def __init__(self, baskets, secrets, min_count):
        counts = counts_of(baskets)
        hidden = [set(items) for items, _, _ in secrets]
        self.baskets = [set(b) for b in baskets if any(items <= set(b) for items in hidden)]
        self.protected = {
            itemset: count
            for itemset, count in counts.items()
            if count >= min_count and not any(items <= set(itemset) for items in hidden)
        }
        self.lines = [(b, item) for b, basket in enumerate(self.baskets) for item in sorted(basket)]
        self.problem = Problem(
            min_count=min_count,
            secrets=[Secret(s, victims, counts[s], limit) for s, victims, limit in secrets],
            item_counts=np.array([counts[item,] for item in range(8)]),
            basket_lengths=np.array([len(basket) for basket in self.baskets], dtype=np.int64),
            line_baskets=np.array([basket for basket, _ in self.lines], dtype=np.int64),
            line_items=np.array([item for _, item in self.lines], dtype=np.int64),
            protected=padded(list(self.protected)),
            protected_counts=np.array(list(self.protected.values()), dtype=np.int64),
            is_border=np.array(
                [not any(set(a) < set(b) for b in self.protected) for a in self.protected], bool
            ),
        )

    def drop(self, itemset, lines):
        return len({b for b, item in lines if item in itemset and set(itemset) <= self.baskets[b]})

    def is_hidden(self, lines):
        return all(self.drop(secret.items, lines) >= secret.need for secret in self.problem.secrets)

    def lost(self, lines):
        return sum(
            count - self.drop(itemset, lines) < self.problem.min_count
            for itemset, count in self.protected.items()
        )


def random_case(seed, basket_count):
    """Secrets that overlap, nest, are single items, have few victims or have a limit of 0."""
    rng = random.Random(seed)
    baskets = [rng.sample(range(6), rng.randint(2, 5)) for _ in range(basket_count)]
    min_count = max(2, basket_count // rng.randint(3, 8))
    frequent = sorted((s, count) for s, count in counts_of(baskets).items() if count >= min_count)
    secrets = []
    for items, count in rng.sample(frequent, min(len(frequent), rng.randint(1, 4))):
        victims = rng.choice([items, items, items[-1:]])
        secrets.append((items, victims, rng.choice([0, min_count - 1, min_count - 1, count - 1])))
    return Case(baskets, secrets, min_count)


def table_3_case(sensitive):
    def numbered(word):
        return tuple(map("abcdefgh".index, word))

    words = ["abcde", "acd", "abdfg", "bcde", "abd", "bcdfh", "abcg", "acde", "acdh"]
    secrets = [(numbered(word), numbered(word), 2) for word in sensitive.split()]
    return Case([numbered(word) for word in words], secrets, 3)
