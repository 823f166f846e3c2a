import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

import oracle


def min_count_at(baskets, support, rate):
    return max(1, math.ceil(support * Fraction(sum(1 - rate ** len(each) for each in baskets))))


def test_probabilities_agree_with_scipy(ws, baskets):
    done = ws.forecast(baskets, rate="0,0.2,0.6", min_support="5%,1%")
    for cell in done.grid.to_dicts():
        rate, support = cell["rate"], cell["min_support"]
        least = min_count_at(baskets, Fraction(str(support)), rate)
        want = {
            items: binom.sf(least - 1, count, (1 - rate) ** len(items))
            for items, count in oracle.itemsets(baskets, least).items()
        }
        rows = done.itemsets.filter(f"rate = {rate} and min_support = {support}")
        got = {tuple(items): p for items, p in rows.select("items, probability").fetchall()}
        assert got == pytest.approx(want)
        assert (cell["min_count"], cell["itemsets"]) == (least, pytest.approx(sum(want.values())))


@pytest.mark.parametrize("threshold", [{"min_support": "3%"}, {"min_count": 9}])
def test_max_rate_is_the_highest_that_is_survived(ws, baskets, threshold):
    def least(rate):
        return threshold.get("min_count") or min_count_at(baskets, Fraction(3, 100), rate)

    rates = np.linspace(0, 0.999, 1000)
    needed = np.array([least(rate) for rate in rates])
    rows = ws.forecast(baskets, rate=0.5, **threshold).itemsets
    for length, count, highest in rows.select("length, count, max_rate").distinct().fetchall():
        assert (highest is None) == (count < 9)
        if highest is not None:
            survived = binom.sf(least(highest) - 1, count, (1 - highest) ** length)
            assert survived == pytest.approx(0.95)
            chances = binom.sf(needed - 1, count, (1 - rates) ** length)
            assert (chances[rates > highest] < 0.95).all()


def test_cells_out_of_reach_are_marked(ws, baskets):
    done = ws.forecast(baskets, rate=0.1, min_count="60,1", max_nodes=15)
    rows = done.grid.select("itemsets is null, not_reached is null").fetchall()
    assert rows == [(False, True), (True, False)]
    assert done.itemsets.select("min_count").distinct().fetchall() == [(60,)]


def test_a_forecast_needs_no_listing(ws):
    done = ws.forecast([list(range(60))], rate=0.5, min_count=1)
    assert done.grid.select("itemsets").fetchall() == [(pytest.approx(1.5**60 - 1),)]
    assert done.itemsets.fetchall() == []


def test_nothing_frequent_is_forecast_as_nothing(ws):
    done = ws.forecast([["a"]], rate=0.5, min_count=5)
    assert done.grid.select("itemsets, clean_itemsets").fetchall() == [(0, 0)]
