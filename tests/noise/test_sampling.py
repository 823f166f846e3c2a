import hashlib
from collections import Counter
from math import comb

import duckdb
import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

from basketry import InputError, UsageError, Workspace

BASKETS = 6000
SIGNIFICANT = 1e-4
TRIPLES = "select t as tid, i as item from range({}) as a(t), range(3) as b(i)"


def failed_checks(first, second):
    """Which checks fail for two seeds' samples at a rate of a half, each a basket a row."""
    events = {
        "single": [(first[:, i], 1 / 2) for i in range(3)],
        "pair": [(first[:, i] & first[:, i - 1], 1 / 4) for i in range(3)],
        "triple": [(first.all(axis=1), 1 / 8)],
        "neighbours": [(first[::2, i] & first[1::2, i], 1 / 4) for i in range(3)],
        "seeds": [(first[:, i] == second[:, i], 1 / 2) for i in range(3)],
    }
    return {
        name
        for name, cases in events.items()
        for happened, chance in cases
        if binomtest(int(happened.sum()), len(happened), chance).pvalue < SIGNIFICANT
    }


def stayed(lines):
    kept, columns = np.zeros((BASKETS, 3), bool), lines.fetchnumpy()
    kept[columns["tid"], columns["item"]] = True
    return kept


@pytest.fixture
def triples(con):
    con.execute(f"create table triples as {TRIPLES.format(BASKETS)}")
    return "triples"


@pytest.mark.parametrize("exact", [False, True])
def test_lines_are_lost_independently(ws, triples, exact):
    a, b, c = (stayed(ws.noise(triples, rate=0.5, exact=exact, seed=s).lines) for s in (1, 2, 3))
    assert failed_checks(a, b) == failed_checks(b, c) == failed_checks(c, a) == set()


@pytest.mark.parametrize(
    ("coin", "fails"), [("hash(tid, item, {})", "seeds"), ("hash({}, tid, item)", "pair")]
)
def test_the_same_checks_catch_duckdbs_hash(con, triples, coin, fails):
    query = f"from triples where {coin} >= {2**63}::ubigint"
    assert fails in failed_checks(*(stayed(con.sql(query.format(seed))) for seed in (1, 2)))


@pytest.mark.parametrize(("rate", "kept"), [("0%", 21), ("1/3", 14), ("10%", 19), ("99%", 1)])
def test_exact_loses_the_share_rounded_down(ws, con, rate, kept):
    summary = ws.noise(con.sql(TRIPLES.format(7)), rate=rate, exact=True).summary
    assert summary.select("lines, expected_lines, difference").fetchall() == [(kept, kept, 0)]


def test_every_exact_sample_is_equally_likely(ws):
    seen, repeats = Counter(), 36
    done = ws.study(
        [list("abcd")], rates=0.5, counts=2, exact=True, repeats=repeats, itemset=list("abcd")
    )
    for (items,) in (
        done.counts.filter("count = 1")
        .aggregate("list(items[1] order by items)", "repeat")
        .fetchall()
    ):
        seen[tuple(items)] += 1
    assert seen.total() == repeats
    assert len(seen) == comb(4, 2)
    assert chisquare(list(seen.values())).pvalue > 0.01


def test_the_sample_equals_hashlibs(ws):
    baskets = {tid: ["c", "b|c", "é"] for n in range(50) for tid in (f"a{n}", f"a{n}|b")}

    def coin(tid, item):
        digest = hashlib.md5(f"7|{len(tid)}|{tid}|{item}".encode()).digest()
        return int.from_bytes(digest[8:], "little")

    lines = sorted(((t, i) for t in baskets for i in baskets[t]), key=lambda line: coin(*line))
    assert len({coin(*line) for line in lines}) == 300
    bernoulli = ws.noise(baskets, rate="25%", seed=7, name="one").lines.fetchall()
    assert set(bernoulli) == {line for line in lines if coin(*line) >= 2**62}
    exact = ws.noise(baskets, rate="25%", seed=7, exact=True, name="two").lines.fetchall()
    assert set(exact) == set(lines[75:])


@pytest.mark.parametrize("exact", [False, True])
def test_row_order_and_threads_do_not_matter(exact):
    digests = set()
    for threads, order in [(1, "tid"), (4, "hash(item, tid)")]:
        with duckdb.connect(config={"threads": threads}) as con:
            con.execute(f"create table t as {TRIPLES.format(50_000)} order by {order}")
            lines = Workspace(con).noise("t", rate=0.3, exact=exact).lines
            digests |= set(lines.aggregate("count(*), sum(hash(tid * 3 + item))").fetchall())
    assert len(digests) == 1


def test_each_part_of_a_composite_tid_has_its_say(ws, con):
    con.execute(
        "create table t as select s as store, n as till, 'x' as item "
        "from range(2) as a(s), range(2000) as b(n)"
    )
    lines = ws.noise("t", tid="store,till", item="item", rate=0.5).lines
    both = lines.aggregate("count(*) as stores", "tid.till").filter("stores = 2").shape[0]
    assert binomtest(both, 2000, 1 / 4).pvalue > SIGNIFICANT
    done = ws.study("t", tid="store,till", item="item", rates=0.5, counts=1)
    assert done.grid.select("baskets").fetchall() == [(lines.shape[0],)]


def test_a_seed_cannot_spare_the_same_lines_twice(ws, triples):
    once = ws.noise(triples, rate="10%")
    with pytest.raises(UsageError, match="already been through noise with seed 1"):
        ws.noise(once, rate="10%")
    with pytest.raises(UsageError, match="already been through noise with seed 1"):
        ws.study(once, rates="10%", counts=10)
    twice = ws.noise(once, rate="10%", seed=2)
    assert binomtest(twice.lines.shape[0], 3 * BASKETS, 0.81).pvalue > SIGNIFICANT


def test_noise_that_leaves_nothing_stores_nothing(ws):
    with pytest.raises(InputError, match="left none of the 2 lines"):
        ws.noise([["a", "b"]], rate="99.999%")
    assert ws.list().fetchall() == []
