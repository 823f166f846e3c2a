import numpy as np
import pytest
from scipy.stats import binom

from basketry import LimitError
from basketry.noise.recovery import interval


@pytest.mark.parametrize("chance", [0.9, 0.64, 0.125])
@pytest.mark.parametrize("expected_counts", [(40, 50), (50, 60), (60, 400)])
def test_coverage_given_that_an_itemset_was_listed(chance, expected_counts):
    """Worked out exactly, for true counts below, just above and far above a threshold of 50."""
    observed = np.arange(50, 700)
    low, high = interval(observed, np.full(len(observed), chance), 50)
    true = np.arange(max(50, int(expected_counts[0] / chance)), int(expected_counts[1] / chance))
    weights = binom.pmf(observed, true[:, None], chance)
    covers = (low <= true[:, None]) & (true[:, None] <= high)
    # An itemset that is barely listed can show only a few counts, so it is covered more often.
    most = 0.98 if expected_counts[0] >= 50 else 0.99
    assert 0.93 <= (weights * covers).sum() / weights.sum() <= most


def test_with_no_loss_nothing_is_corrected(ws, baskets):
    done = ws.recover(baskets, rate=0, min_count=5, min_confidence=0.2)
    exact = done.itemsets.select("count = estimate and count = low and count = high")
    assert set(exact.fetchall()) == {(True,)}
    for row in done.rules.to_dicts():
        assert row["corrected_confidence"] == pytest.approx(row["confidence"])
        assert row["corrected_lift"] == pytest.approx(row["lift"])


def test_confidence_and_lift_are_corrected(ws):
    baskets = [list("abc"), list("ab"), ["a"], ["c"], ["d"], ["d"]] * 8000
    clean = ws.mine(baskets, min_count=1, min_confidence=0, name="clean")
    truth = {
        str(row[:2]): row[2:]
        for row in clean.rules.select("antecedent, consequent, confidence, lift").fetchall()
    }
    noisy = ws.noise(clean, rate=0.3)
    done = ws.recover(noisy, rate=0.3, min_count=1, min_confidence=0)
    assert done.parameters["estimated_baskets"] == pytest.approx(len(baskets), rel=0.01)
    rules = done.rules.to_dicts()
    assert len(rules) == len(truth) == 12
    for rule in rules:
        confidence, lift = truth[str((rule["antecedent"], rule["consequent"]))]
        shrunk = confidence * 0.7 ** len(rule["consequent"]), lift * noisy.baskets / len(baskets)
        assert (rule["confidence"], rule["lift"]) == pytest.approx(shrunk, rel=0.05)
        corrected = rule["corrected_confidence"], rule["corrected_lift"]
        assert corrected == pytest.approx((confidence, lift), rel=0.05)


def test_the_true_n_is_not_estimated_from_a_rate_of_a_half(ws, baskets):
    done = ws.recover(baskets, rate=0.5, min_count=5, min_confidence=0.2)
    assert set(done.itemsets.select("estimated_support").fetchall()) == {(None,)}
    assert set(done.rules.select("corrected_lift").fetchall()) == {(None,)}


def test_nothing_frequent_gives_empty_views(ws):
    done = ws.recover([["a"]], rate=0.1, min_count=2, min_confidence=0.5)
    assert done.itemsets.fetchall() == done.rules.fetchall() == []


def test_an_absurd_estimate_is_refused(ws):
    with pytest.raises(LimitError, match="Check the rate"):
        ws.recover([list("abcdefgh")], rate="99.9%", min_count=1)
