import csv
import os
from pathlib import Path

import pytest

from basketry import Workspace


def cases(file):
    """A test for each row. Rows are read at collection, before any fixture can skip."""
    if not (folder := os.environ.get("BASKETRY_DATA")):
        return [pytest.param(None, marks=pytest.mark.skip(reason="BASKETRY_DATA is not set"))]
    lines = (Path(folder).resolve().parent / "expected" / file).read_text().splitlines()
    return [
        pytest.param(row, id=f"{row['dataset']}-{row['min_count']}")
        for row in csv.DictReader(lines)
    ]


@pytest.fixture(scope="module")
def loaded(public_data):
    """Give a workspace that holds a data set, which is read only once."""
    workspaces = {}

    def workspace(name):
        if name not in workspaces:
            workspaces[name] = Workspace()
            workspaces[name].load(public_data / "benchmarks" / f"{name}.dat.gz", name=name)
        return workspaces[name]

    yield workspace
    for each in workspaces.values():
        each.close()


@pytest.mark.parametrize("row", cases("mining.csv"))
def test_mining_agrees_with_pyfim(loaded, row):
    found = loaded(row["dataset"]).mine(
        row["dataset"],
        min_count=int(row["min_count"]),
        min_confidence=row["min_confidence"] or None,
    )
    totals = found.itemsets.aggregate(
        "count(*), sum(count), max(length), count_if(is_closed), count_if(is_maximal)"
    )
    columns = ("itemsets", "sum_of_counts", "longest", "closed", "maximal")
    assert totals.fetchall() == [tuple(int(row[column]) for column in columns)]
    if row["rules"]:
        rules = found.rules.aggregate("count(*), count_if(len(consequent) = 1)")
        assert rules.fetchall() == [(int(row["rules"]), int(row["rules_one_consequent"]))]


@pytest.mark.parametrize("row", cases("counts.csv"))
def test_counting_agrees_with_pyfim(loaded, row):
    name = row["dataset"]
    assert loaded(name).count(name, min_count=int(row["min_count"])) == int(row["itemsets"])


@pytest.mark.parametrize("row", cases("mining.csv"))
def test_direct_closed_mining_agrees_with_pyfim(loaded, row):
    name = row["dataset"]
    found = loaded(name).mine(name, min_count=int(row["min_count"]), closed=True)
    totals = found.itemsets.aggregate("count(*), count_if(is_maximal)")
    assert totals.fetchall() == [(int(row["closed"]), int(row["maximal"]))]
