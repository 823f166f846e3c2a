"""Exports, read back by the tools that they are for."""

import math
from pathlib import Path

import networkx
import openpyxl
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules

from awkward import BASKETS, ITEMS
from basketry import LimitError, UsageError

SHOP = Path(__file__).parents[2] / "data" / "shop.csv"


def cells(path):
    rows = list(openpyxl.load_workbook(path).active.iter_rows())
    assert all(cell.data_type != "f" for row in rows for cell in row)
    return [tuple(cell.value for cell in row) for row in rows]


def test_awkward_items_stay_text_in_a_workbook(ws, tmp_path):
    found = ws.mine(BASKETS, min_count=2, min_confidence=1, name="odd")
    header, *rows = cells(ws.export("odd_rules", tmp_path / "rules.xlsx"))
    assert list(header) == found.rules.columns
    # Excel's escape for a text that looks like an escape, which openpyxl leaves in inline strings.
    assert sorted(row[0].replace("_x005F_", "_") for row in rows) == sorted(ITEMS)
    assert {(row[6], row[9]) for row in rows} == {(1, "Infinity")}


def test_ids_stay_exact_in_a_workbook(ws, con, tmp_path):
    lines = "from (values (1, '007'), (9007199254740993, '=1+1')) as given(tid, item)"
    ws.load(con.sql(lines), name="ids")
    assert cells(ws.export("ids", tmp_path / "ids.xlsx")) == [
        ("tid", "item"),
        (1, "007"),
        ("9007199254740993", "=1+1"),
    ]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("select range as tid, 1 as item from range(1048576)", "not 1,048,576"),
        ("select 1 as tid, repeat('a', 32768) as item", "32,767 characters"),
    ],
)
def test_what_excel_cannot_hold_is_refused(ws, con, tmp_path, lines, cause):
    ws.load(con.sql(lines), name="large")
    with pytest.raises(LimitError, match=cause):
        ws.export("large", tmp_path / "large.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_networkx_finds_every_rule(ws, tmp_path):
    found = ws.mine([*BASKETS, *[["a", "b", "c"]] * 2], min_count=2, min_confidence=1, name="odd")
    graph = networkx.read_graphml(ws.export("odd_rules", tmp_path / "rules.graphml"))

    def items(nodes):
        return sorted(graph.nodes[node]["label"] for node in nodes)

    rules = [
        (items(graph.pred[node]), items(graph.succ[node]), data["count"], data["conviction"])
        for node, data in graph.nodes.items()
        if data["kind"] == "rule"
    ]
    stored = found.rules.select("antecedent, consequent, count").fetchall()
    assert sorted(rules) == sorted((*rule, math.inf) for rule in stored)
    with pytest.raises(UsageError, match="rules only"):
        ws.export("odd_itemsets", tmp_path / "itemsets.graphml")


def test_control_characters_leave_the_xml_readable(ws, tmp_path):
    ws.mine([["a\x01b", "c"]], min_count=1, min_confidence=1, name="odd")
    graph = networkx.read_graphml(ws.export("odd_rules", tmp_path / "rules.graphml"))
    assert r"a\x01b" in dict(graph.nodes(data="label")).values()


def assert_same(ours, theirs, keys):
    def ordered(frame):
        order = frame[keys].apply(lambda row: repr([sorted(each) for each in row]), axis=1)
        return frame.loc[order.sort_values().index].reset_index(drop=True)

    pd.testing.assert_frame_equal(ordered(ours), ordered(theirs))


def test_the_frames_are_those_of_mlxtend(ws):
    # No rule has this confidence exactly, which mlxtend's floats might put on either side.
    itemsets, rules = ws.mine(SHOP, min_count=30, min_confidence=0.5003).to_mlxtend()
    lines = pd.read_csv(SHOP)
    table = pd.crosstab(lines["order_id"], lines["product"]).astype(bool)
    assert_same(itemsets, apriori(table, min_support=0.01, use_colnames=True), ["itemsets"])
    theirs = association_rules(itemsets, min_threshold=0.5003)
    assert_same(rules, theirs, ["antecedents", "consequents"])


def test_frames_keep_the_items_type_and_may_be_empty(ws):
    itemsets, rules = ws.mine([[1, 2], [1]], min_count=1).to_mlxtend()
    assert {type(item) for items in itemsets["itemsets"] for item in items} == {int}
    assert (len(rules), rules.columns[0]) == (0, "antecedents")
    assert all(f.empty for f in ws.mine([[1]], min_count=2, min_confidence=1).to_mlxtend())


def test_frames_of_groups_start_with_the_group(ws):
    lines = pd.DataFrame({"store": ["a", "a", "b"], "tid": [1, 1, 1], "item": ["x", "y", "x"]})
    found = ws.mine(lines, tid="tid", item="item", by="store", min_count=1, min_confidence=1)
    assert [list(frame.iloc[:, 0]) for frame in found.to_mlxtend()] == [list("aaab"), list("aa")]
