"""Reading a release without basketry, and checking one against the brute-force miner."""

import csv
import gzip
import math
from collections import defaultdict
from fractions import Fraction

import oracle


def read_csv(path):
    """The set of items of each tid, all as text."""
    baskets = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            baskets[row["tid"]].add(row["item"])
    return dict(baskets)


def read_fimi(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return [frozenset(line.split()) for line in file if line.strip()]


def frequent(baskets, options):
    """What a partner finds with the thresholds of a call, and the N of these baskets."""
    share = Fraction(options.get("min_support", 0))
    return oracle.itemsets(baskets, options.get("min_count") or math.ceil(share * len(baskets)))


def minable(baskets, options):
    """The patterns of a call that can be mined, as sets of items."""
    found = frequent(baskets, options)
    rules = oracle.rules(found, options.get("min_confidence", 0))
    return [set(each) for each in options.get("itemset", []) if each in found] + [
        {*left, *right} for left, right in options.get("rule", []) if (left, right) in rules
    ]
