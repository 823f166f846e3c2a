"""Dexters' tables, on BMS-WebView-1."""

import csv
import math

import pytest

from basketry import Workspace


@pytest.fixture(scope="module")
def bms1(public_data):
    with Workspace() as workspace:
        workspace.load(public_data / "benchmarks" / "bms1.dat.gz", name="bms1")
        yield workspace


@pytest.fixture(params=[0.1, 0.2])
def table5(request, expected):
    """A rate, and its eight rows by minimum count."""
    with (expected / "noise-table5.csv").open(encoding="utf-8") as file:
        rows = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
    rows = {int(row["min_count"]): row for row in rows if row["rate"] == request.param}
    assert len(rows) == 8
    return request.param, rows


def test_the_forecast_is_near_table_5(bms1, table5):
    rate, rows = table5
    cells = bms1.forecast("bms1", rate=rate, min_count=list(rows), max_rows=1).grid.to_dicts()
    assert [cell["min_count"] for cell in cells] == list(rows)
    for cell, row in zip(cells, rows.values(), strict=True):
        assert cell["itemsets"] == pytest.approx(row["paper"], rel=0.03)
        assert cell["itemsets"] == pytest.approx(row["forecast"], abs=0.06)
        assert cell["baskets"] == pytest.approx({0.1: 56_160, 0.2: 52_499}[rate], rel=0.002)


def test_ten_repeats_agree_with_forty_other_simulations(bms1, table5):
    rate, rows = table5
    done = bms1.study("bms1", rates=rate, counts=list(rows), repeats=10, grid_only=True)
    for cell, row in zip(done.summary.to_dicts(), rows.values(), strict=True):
        error = row["simulated_sd"] * math.sqrt(1 / 10 + 1 / 40)
        assert cell["itemsets"] == pytest.approx(row["simulated_mean"], abs=3 * error)


def test_nearest_rounding_gives_table_4(bms1):
    done = bms1.study("bms1", rates=0, rounding="nearest", max_nodes=1, grid_only=True)
    counts = [count for (count,) in done.grid.select("min_count").fetchall()]
    assert counts == [596, 477, 358, 238, 119, 60, 48, 36, 24, 12, 6]


def test_recovered_intervals_cover_the_clean_counts(bms1):
    bms1.mine("bms1", min_count=60)
    cases = []
    for seed in (1, 2, 3):
        noisy = bms1.noise("bms1", rate=0.2, seed=seed, replace=True)
        bms1.recover(noisy, rate=0.2, min_count=60)
        cases += bms1.sql(
            "select found.count < 66, clean.count between low and high "
            "from basketry.bms1_noisy_recovery as found "
            "join basketry.bms1_itemsets as clean using (items)"
        ).fetchall()
    near = [covered for is_near, covered in cases if is_near]
    assert 0.93 <= sum(covered for _, covered in cases) / len(cases) <= 0.98
    assert sum(near) / len(near) >= 0.9
