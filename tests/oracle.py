"""A brute-force miner that follows the definitions. Itemsets are sorted tuples."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def subsets(items, longest=None):
    """The non-empty subsets of at most `longest` items."""
    items = sorted(set(items))
    for length in range(1, min(len(items), longest or len(items)) + 1):
        yield from combinations(items, length)


def itemsets(baskets, min_count, max_length=None):
    """Each frequent itemset, with its count."""
    counts = Counter(subset for basket in baskets for subset in subsets(basket, max_length))
    return {items: count for items, count in counts.items() if count >= min_count}


def closed(frequent):
    """The itemsets with no superset of the same count."""
    return {
        items
        for items, count in frequent.items()
        if not any(set(items) < set(other) and frequent[other] == count for other in frequent)
    }


def maximal(frequent):
    """The itemsets with no frequent superset."""
    return {items for items in frequent if not any(set(items) < set(other) for other in frequent)}


def rules(frequent, min_confidence):
    """(antecedent, consequent) of each rule, with the counts of the whole and of each side."""
    found = {}
    for items, count in frequent.items():
        for antecedent in subsets(items):
            consequent = tuple(item for item in items if item not in antecedent)
            if consequent and Fraction(count, frequent[antecedent]) >= Fraction(min_confidence):
                found[antecedent, consequent] = (count, frequent[antecedent], frequent[consequent])
    return found


def non_redundant(rules):
    """The rules that beat the confidence of all with their consequent and less on the left."""
    confidence = {rule: Fraction(count, left) for rule, (count, left, _) in rules.items()}
    return {
        (left, right): numbers
        for (left, right), numbers in rules.items()
        if all(
            confidence.get((part, right), 0) < confidence[left, right]
            for part in subsets(left)
            if part != left
        )
    }


def top(counts, k):
    """The k keys with the highest values, and any that tie with the last."""
    least = min(sorted(counts.values(), reverse=True)[:k], default=0)
    return {key for key, count in counts.items() if count >= least}
