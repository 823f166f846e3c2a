"""Fisher's exact test against SciPy, and the corrections against their definitions."""

from random import Random

import duckdb
import pytest
from scipy.stats import fisher_exact, hypergeom

from basketry import Workspace
from basketry.engine.templates import Sql, literal_rows, render
from random_baskets import random_baskets, unsettle

COUNTS = ("count", "antecedent_count", "consequent_count")


@pytest.mark.parametrize("n", [2, 9, 300, 10**5, 10**8])
def test_p_values_in_both_tails(con, n):
    random, tables = Random(n), set()
    for _ in range(40):
        a, c = (random.choice([random.randint(1, n), round(n ** random.random())]) for _ in "ac")
        spread = (a * c / n * (1 - a / n) * (1 - c / n)) ** 0.5 + 0.5
        for away in (-40, -3, -1, 0, 1, 3, 8, 25):
            tables.add((min(a, c, max(1, a + c - n, round(a * c / n + away * spread))), a, c))
    rules = Sql(f"({literal_rows(dict.fromkeys(COUNTS, 'bigint'), sorted(tables))})")
    tested = con.sql(render("rules/fisher", rules=rules, baskets=n))
    count, a, c, p = zip(*tested.select(*COUNTS, "p_value").fetchall(), strict=True)
    wanted = hypergeom.sf([each - 1 for each in count], n, a, c)
    assert len(p) == len(tables)
    assert list(p) == pytest.approx(list(wanted), rel=max(1e-10, n * 1e-13), abs=1e-300)


def test_corrections_count_the_rules_at_the_thresholds(ws, seed):
    baskets = random_baskets(seed) * 4
    ws.mine(baskets, min_count=8, max_length=3, min_confidence=0.2, name="s")
    tested = ws.rules("s", min_confidence=0.5, sort="p_value")
    rows = tested.select(*COUNTS, "p_value", "p_holm", "p_bh").fetchall()
    p, m = [row[3] for row in rows], len(rows)
    assert m > 10
    assert p == sorted(p)
    for place, (count, a, c, *found) in enumerate(rows):
        table = [[count, a - count], [c - count, len(baskets) - a - c + count]]
        holm = max((m - before) * p[before] for before in range(place + 1))
        bh = min(m * p[after] / (after + 1) for after in range(place, m))
        exact = fisher_exact(table, alternative="greater").pvalue
        assert found == pytest.approx([exact, min(1, holm), min(1, bh)], rel=1e-9, abs=0)
    for column, correction in enumerate(["none", None, "bh"], 3):
        kept = ws.rules("s", min_confidence=0.5, max_p=0.05, correction=correction, min_length=3)
        longer = tested.filter("len(antecedent || consequent) = 3")
        candidates = longer.select(*COUNTS, "p_value", "p_holm", "p_bh").fetchall()
        assert len(kept) == sum(row[column] <= 0.05 for row in candidates)


@pytest.mark.parametrize("by", [None, "store"])
def test_the_views_give_any_client_the_same(tmp_path, by):
    lines = [(tid, item) for tid, basket in enumerate(random_baskets(3)) for item in basket]
    with Workspace(tmp_path / "s.duckdb") as ws, duckdb.connect() as plain:
        ws.sql(f"create table s as {literal_rows({'tid': 'int', 'item': 'text'}, lines)}")
        ws.sql("create view sales as select *, tid % 2 as store from s")
        ws.mine("sales", by=by, min_count=1, min_confidence=0.5)
        shown = "store, " * bool(by) + "antecedent, consequent, confidence"
        tests = f"{shown}, round(p_holm, 9), round(p_bh, 9)"
        tested = ws.rules("sales", correction="bh").select(tests).fetchall()
        kept = ws.rules("sales", non_redundant=True).select(shown).fetchall()
        ws.close()
        unsettle(plain)
        plain.execute(f"attach '{tmp_path / 's.duckdb'}' as other")
        for view, columns, rows in (
            ("rule_tests", tests, tested),
            ("nonredundant_rules", shown, kept),
        ):
            found = plain.sql(f"select {columns} from other.basketry.sales_{view}").fetchall()
            assert sorted(found) == sorted(rows)
    assert 0 < len(kept) < len(tested)
