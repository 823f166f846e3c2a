import math
from random import Random

import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules

from answers import spelled
from basketry import Workspace

N = 80
# Our name for each measure, and mlxtend's.
MLXTEND = {
    "antecedent_support": "antecedent support",
    "consequent_support": "consequent support",
    "support": "support",
    "confidence": "confidence",
    "lift": "lift",
    "leverage": "leverage",
    "conviction": "conviction",
    "zhangs_metric": "zhangs_metric",
    "jaccard": "jaccard",
    "certainty": "certainty",
    "kulczynski": "kulczynski",
}


@pytest.fixture(scope="module")
def baskets():
    random = Random(3).random
    drawn = [{item for item in "abcde" if random() < 0.5} or {"e"} for _ in range(N)]
    # "f" goes wherever "a" does and "z" everywhere, for the edges of each formula.
    return [sorted(each | {"z"} | ({"f"} if each & {"a", "b"} else set())) for each in drawn]


def by_sides(frame, left, right):
    rows = frame.to_dict("records")
    return {(frozenset(row[left]), frozenset(row[right])): row for row in rows}


@pytest.fixture(scope="module")
def ours(baskets):
    found = Workspace().mine(baskets, min_support=0.1, min_confidence=0)
    return by_sides(found.rules.df(), "antecedent", "consequent")


@pytest.fixture(scope="module")
def theirs(baskets):
    table = pd.DataFrame([{item: item in basket for item in "abcdefz"} for basket in baskets])
    frequent = apriori(table, min_support=7.5 / N, use_colnames=True)
    rules = association_rules(frequent, num_itemsets=N, min_threshold=0)
    return by_sides(rules, "antecedents", "consequents")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("measure", MLXTEND)
def test_measures_agree_with_mlxtend(ours, theirs, measure):
    assert ours.keys() == theirs.keys()
    assert len(ours) > 500
    for sides, rule in ours.items():
        assert rule[measure] == pytest.approx(theirs[sides][MLXTEND[measure]], abs=1e-9), sides


def test_the_other_measures_follow_from_the_two_by_two_table(ours, baskets):
    checked = 0
    for (left, right), rule in ours.items():
        cases = [(left <= set(basket), right <= set(basket)) for basket in baskets]
        cells = {(x, y): cases.count((x, y)) for x in (True, False) for y in (True, False)}
        with_left = {x: cells[x, True] + cells[x, False] for x in (True, False)}
        with_right = {y: cells[True, y] + cells[False, y] for y in (True, False)}
        both = cells[True, True]
        assert rule["cosine"] == pytest.approx(both / math.sqrt(with_left[True] * with_right[True]))
        if with_left[False] and with_right[False]:
            by_chance = {(x, y): with_left[x] * with_right[y] / N for x, y in cells}
            chi_squared = sum((cells[at] - mean) ** 2 / mean for at, mean in by_chance.items())
            assert rule["chi_squared"] == pytest.approx(chi_squared, abs=1e-9)
            apart = cells[True, False] * cells[False, True]
            odds_ratio = both * cells[False, False] / apart if apart else math.inf
            assert rule["odds_ratio"] == pytest.approx(odds_ratio)
            checked += 1
    assert checked > 500


def test_conviction_is_infinite_at_full_confidence(ws):
    found = ws.mine(spelled("ab ab b c"), min_count=2, min_confidence=1)
    assert found.rules.select("confidence, conviction").fetchall() == [(1, math.inf)]
