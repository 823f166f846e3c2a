import html
import re
from itertools import combinations
from pathlib import Path

import pytest

from basketry import UsageError

SHOP = Path(__file__).parents[2] / "data" / "shop.csv"
BASKETS = [["tea", "milk"]] * 3 + [["tea"], ["jam"], ["jam"], ["jam", "milk"], ["egg"]]


def words(markup):
    shown = re.sub(r"<(style|script)>.*?</\1>", "", markup, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]*>", "", shown)).split())


@pytest.fixture
def report(ws, tmp_path):
    return lambda name: ws.report(name, out=tmp_path / "page.html").read_text(encoding="utf-8")


def test_it_opens_with_the_findings_and_its_bytes_repeat(ws, report):
    ws.mine(BASKETS, min_count=2, min_confidence="70%", name="cafe")
    page = report("cafe")
    assert (
        "What was found Among 8 baskets, 4 sets of items occur in at least 2 baskets. They give "
        "2 rules with a confidence of at least 70%. 75% of the baskets with milk also have tea, "
        "against 50% of all baskets. That is 1.50 times as often, seen in 3 baskets."
    ) in words(page)
    assert "owner" not in page
    assert page == report("CAFE")


@pytest.mark.parametrize(
    ("options", "said", "figures"),
    [
        ({"min_count": 9, "min_confidence": 1}, "no set of items occurs", 1),
        ({"min_count": 9, "no_copy": True}, "no set of items occurs", 0),
        ({"min_count": 2, "min_confidence": 1}, "no rule with a confidence", 1),
        ({"min_count": 2, "closed": True, "no_copy": True}, "commonest item is milk, in 50%", 1),
        ({"min_count": 2, "maximal": True}, "commonest item is milk, in 50%", 1),
        ({"min_count": 2, "maximal": True, "no_copy": True}, "lower bounds", 1),
        ({"top": 1, "min_confidence": "50%"}, "milk also have tea", 3),
    ],
)
def test_minings_with_little_to_show(ws, report, options, said, figures):
    found = ws.mine(BASKETS, name="cafe", **options)
    page = report("cafe")
    assert said in words(page)
    assert page.count("<img") == len(found.figures()) == figures


@pytest.mark.parametrize("stored", [False, True])
def test_groups_are_named_and_have_their_own_n(ws, con, report, stored):
    groups = {"north": BASKETS, "south": [["egg"]] * 8}
    lines = [(g, n, item) for g, each in groups.items() for n, b in enumerate(each) for item in b]
    con.execute('create table sales ("the store" varchar, tid int, item varchar)')
    con.executemany("insert into sales values (?, ?, ?)", lines)
    reading = {"tid": "tid", "item": "item", "by": "the store"}
    source = con.table("sales") if stored else "sales"
    ws.mine(source, min_support="25%", min_confidence="70%", name="cafe", **reading)
    said = words(report("cafe"))
    assert (
        "Where the store is north, 75% of the baskets with milk also have tea, against 50%" in said
    )
    assert ("lower bounds" in said) != stored


def test_a_long_table_is_cut_and_says_so(ws, report):
    found = ws.mine([list("abcdefghi"), ["z"]], min_count=1, min_confidence=1, name="many")
    page = report("many")
    assert f"only the first 2,000 of {found.rule_count:,} rows" in page
    assert f"a sample of 2,000 of the {found.rule_count:,} rules" in page
    assert page.count("<tr><td") == 2000 + found.itemset_count


def test_a_hiding_report_warns_first_and_holds_no_seed(ws, report):
    ws.hide(SHOP, itemset="beer,diapers", min_support="1%", seed=918273645)
    page = report("shop_hidden")
    assert words(page.partition("</head>")[2]).startswith("For the data's owner only. This report")
    assert "pattern beer, diapers cannot be mined" in words(page)
    assert "918273645" not in page
    assert "seed" not in words(page)


def test_every_result_is_in_the_report_and_shows_in_a_notebook(ws, report):
    at = {"min_support": "2%", "min_confidence": "50%"}
    secret = {"itemset": "beer,diapers", "min_support": "2%"}
    noisy = ws.noise(SHOP, rate="10%", name="noisy")
    stored = [
        noisy,
        ws.mine(noisy, **at),
        ws.study(noisy, rates="10%,20%", counts="40,80", repeats=2, seed=2, min_confidence=0.5),
        ws.forecast(noisy, rate="10%", min_support="2%"),
        ws.recover(noisy, rate="10%", **at),
    ]
    page = words(report("noisy"))
    for result in stored:
        assert words(re.search("<li>.*?</li>", result._repr_html_())[0]) in page
    others = {
        "11,028 lines in 3,000 baskets": ws.load(SHOP),
        "names the secrets": ws.hide(SHOP, dry_run=True, **secret),
        "Still minable": ws.verify(SHOP, **secret),
        "Misses cost": ws.compare(SHOP, **secret),
    }
    for said, result in others.items():
        assert said in words(result._repr_html_())
    assert "11,028 lines" in report("shop")
    ws.drop("noisy")
    assert [result._repr_html_() for result in stored[1:]] == [None] * 4


def test_no_labels_overlap_or_leave_the_figure(ws):
    items = [f"A VERY LONG PRODUCT NAME THAT GOES ON AND ON\n{n}" for n in range(60)]
    baskets = [items[at : at + 3] for at in range(0, 58, 2) for _ in range(2)]
    figure = ws.mine(baskets, min_count=2, min_confidence=1).figures()[-1]
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) > 20
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_bad_calls_are_refused(ws, tmp_path):
    ws.mine(BASKETS, min_count=2, name="cafe")
    calls = [("cafe", "a.pdf", "html"), ("cafe", "no/a.html", "folder"), ("caff", "a.html", "cafe")]
    for name, file, cause in calls:
        with pytest.raises(UsageError, match=cause):
            ws.report(name, out=tmp_path / file)
    assert list(tmp_path.iterdir()) == []


def test_the_demo_replaces_only_its_own_page(cli, tmp_path):
    page = tmp_path / "basketry-demo.html"
    assert [cli("demo").returncode for _ in range(2)] == [0, 0]
    assert cli("report", "demo", "--out", page).returncode == 0
    mine = page.read_bytes()
    refused = cli("demo")
    assert (refused.returncode, page.read_bytes()) == (2, mine)
    assert "not the demo's report" in refused.stderr


def test_a_report_says_which_rows_were_read(ws, tmp_path):
    ws.sql("create table till as select range // 2 as tid, range % 2 as item from range(20)")
    ws.mine("till", where="tid < 5", min_count=2)
    assert "where tid &lt; 5 were read" in ws.report("till", out=tmp_path / "a.html").read_text()
