"""Mining with no threshold, and mining only the closed or maximal itemsets."""

from itertools import product

import pytest

import oracle
from answers import counts, create_lines, flagged, rule_counts, spelled
from basketry import LimitError, UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql
from basketry.mining.top import top_count
from random_baskets import NUMBERS, TEXTS, random_baskets


def test_top_itemsets_closed_itemsets_and_rules(ws, seed):
    baskets, k = random_baskets(seed), [1, 5, 12, 1000][seed]
    every = oracle.itemsets(baskets, 1)
    kinds = [
        ({}, every),
        ({"closed": True}, oracle.closed(every)),
        ({"min_length": 2, "max_length": 3}, [each for each in every if 2 <= len(each) <= 3]),
        ({"min_count": 4}, [each for each in every if every[each] >= 4]),
    ]
    for options, ranked in kinds:
        wanted = oracle.top({each: every[each] for each in ranked}, k)
        found = ws.mine(baskets, top=k, **options)
        assert counts(found.itemsets) == {each: every[each] for each in wanted}, options
    rules = oracle.rules(every, "3/4")
    wanted = oracle.top({rule: numbers[0] for rule, numbers in rules.items()}, k)
    found = ws.mine(baskets, top=k, min_confidence="3/4")
    assert rule_counts(found.rules) == {rule: rules[rule] for rule in wanted}


@pytest.mark.parametrize("work", [1, 40_000, 10**6])
def test_the_search_for_a_count_ends_whatever_the_budget(work):
    """There is a pattern at each count from 1 to 9, and listing each takes `work` rows."""
    engine, tries = Engine(None), []

    def patterns(min_count, budget):
        tries.append((min_count, budget))
        assert len(tries) == len(set(tries))
        if (10 - min_count) * work > budget:
            raise LimitError("Too many.")
        return Sql(f"(select range as count from range({min_count}, 10))")

    for top, least, max_rows in product([1, 2, 5, 9, 10], [1, 6], [4, 10**5, 10**7]):
        tries.clear()
        arguments = (engine, patterns, top, range(least, 10), max_rows)
        if min(top, 10 - least) * work > max_rows:
            with pytest.raises(LimitError, match=f"The top {top} go down"):
                top_count(*arguments)
        else:
            assert top_count(*arguments) == (10 - top if 10 - top >= least else None)
    engine.close()


def test_top_stops_short_of_an_explosion_unless_it_ties(ws):
    baskets = [list(range(40)), [0, 1], [0, 1], [0]]
    assert counts(ws.mine(baskets, top=2).itemsets) == {(0,): 4, (1,): 3, (0, 1): 3}
    assert ws.mine(baskets, top=4, closed=True).itemset_count == 3
    with pytest.raises(LimitError, match="a count of 1 or less"):
        ws.mine(baskets, top=4)


@pytest.mark.parametrize("options", [{"top": 0}, {"top": 2, "maximal": True}, {"closed": True}])
def test_a_top_that_means_nothing_is_refused(ws, options):
    with pytest.raises(UsageError):
        ws.mine(spelled("ab a"), **options)


@pytest.mark.parametrize("items", [TEXTS, NUMBERS], ids=["text", "numbers"])
def test_closed_and_maximal_mined_directly(ws, seed, items):
    baskets = random_baskets(seed + 20, items)
    for min_count in (1, 3):
        frequent = oracle.itemsets(baskets, min_count)
        closed = ws.mine(baskets, min_count=min_count, closed=True).itemsets
        assert counts(closed) == {each: frequent[each] for each in oracle.closed(frequent)}
        assert flagged(closed, "is_maximal") == oracle.maximal(frequent)
        found = ws.mine(baskets, min_count=min_count, maximal=True)
        assert counts(found.itemsets) == {each: frequent[each] for each in oracle.maximal(frequent)}
    assert rule_counts(ws.rules(found.name, min_confidence=0.5)) == oracle.rules(frequent, 0.5)


def test_maximal_itemsets_still_give_every_rule(ws, con):
    rules = {(("a",), ("b",)): (2, 3, 2), (("b",), ("a",)): (2, 2, 3)}
    create_lines(con, baskets=spelled("ab ab a"))
    found = ws.mine("sales", min_count=2, maximal=True, min_confidence=0.5)
    assert (counts(found.itemsets), rule_counts(found.rules)) == ({("a", "b"): 2}, rules)
    ws.mine("sales", min_count=2, maximal=True)
    assert rule_counts(ws.rules("sales", min_confidence=0.5)) == rules
    con.execute("insert into sales values (4, 'a')")
    with pytest.raises(UsageError, match="has changed"):
        ws.rules("sales", min_confidence=0.1)


def test_no_closed_itemset_is_an_empty_result(ws):
    assert ws.mine(spelled("a b"), min_count=2, closed=True).itemsets.fetchall() == []
