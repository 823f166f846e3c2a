"""basketry as a guest on the caller's connection."""

import duckdb
import pytest

from answers import FREQUENT, counts, create_lines, objects, rule_counts, spelled
from basketry import BasketryError, UsageError, Workspace


@pytest.fixture
def file(tmp_path):
    """A database file with the table `sales`."""
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        create_lines(con)
    return tmp_path / "shop.duckdb"


def test_an_open_transaction_is_joined_and_not_committed(con, ws):
    con.execute("begin")
    create_lines(con)
    assert counts(ws.mine("sales", min_count=2, min_confidence=0.5).itemsets) == FREQUENT
    con.execute("rollback")
    assert objects(con) == set()


def test_the_callers_commit_keeps_the_results(con, ws):
    create_lines(con)
    con.execute("begin")
    ws.mine("sales", min_count=2)
    con.execute("commit")
    assert counts(con.cursor().sql("from basketry.sales_itemsets")) == FREQUENT


@pytest.mark.parametrize(
    "mistake",
    [{"item": "nothing"}, {"where": "nothing > 1"}, {"where": "tid >"}, {"name": "catalog"}],
)
def test_a_wrong_call_spares_the_open_transaction(con, ws, mistake):
    con.execute("begin")
    create_lines(con)
    with pytest.raises(UsageError):
        ws.mine("sales", min_count=2, **mistake)
    con.execute("commit")
    assert objects(con) == {("memory", "main", "sales")}


def test_a_failure_that_aborts_the_transaction_says_so(con, ws):
    con.execute("begin")
    create_lines(con)
    with pytest.raises(BasketryError, match="roll it back"):
        ws.mine("sales", min_count=2, where="item::integer > 0")


def test_a_read_only_database_can_be_mined(file):
    before = file.read_bytes()
    with duckdb.connect(file, read_only=True) as con:
        ws = Workspace(con)
        ws.mine("sales", min_count=1)
        found = ws.mine("sales", min_count=2, min_confidence=1)
        assert counts(con.sql("from basketry.sales_itemsets")) == FREQUENT
        assert list(rule_counts(found.rules)) == [(("b",), ("a",))]
    assert file.read_bytes() == before


def test_a_read_only_database_with_earlier_results_can_be_mined_again(file):
    with duckdb.connect(file) as con:
        Workspace(con).mine("sales", min_count=1)
    with duckdb.connect(file, read_only=True) as con:
        assert counts(Workspace(con).mine("sales", min_count=2).itemsets) == FREQUENT


@pytest.mark.parametrize(
    "setting",
    [
        "default_collation = 'nocase'",
        "default_collation = 'nocase.noaccent'",
        "integer_division = true",
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "preserve_insertion_order = false",
        "ieee_floating_point_ops = false",
    ],
)
def test_the_callers_settings_change_no_result(setting):
    def results(setting):
        with duckdb.connect() as con:
            con.execute(f"set {setting}")
            create_lines(con, baskets=spelled("aAB aAé aBe ABeé aABeé Be a"))
            found = Workspace(con).mine("sales", min_count=2, min_confidence=0.3)
            return [sorted(map(repr, each.fetchall())) for each in (found.itemsets, found.rules)]

    assert results(setting) == results("threads = 1")


@pytest.mark.parametrize("table", ['my "odd" table', "select", "it's; --", "{{ ü }}", "a.b"])
def test_odd_table_and_column_names(con, ws, table):
    create_lines(con)
    quoted = '"' + table.replace('"', '""') + '"'
    con.execute(f'create table {quoted} as select item as "it""em, 1", tid as "from" from sales')
    found = ws.mine(table, tid="from", item='it"em, 1', min_count=2, min_confidence=1)
    assert counts(found.itemsets) == FREQUENT
    assert len(rule_counts(found.rules)) == 1


def test_nothing_is_left_behind(con):
    create_lines(con)
    con.execute("create schema mine; create temporary table kept as select 1")
    con.execute("set search_path = 'mine,main'")
    settings = "select name, value from duckdb_settings() order by name"
    before = objects(con), con.execute(settings).fetchall()
    ws = Workspace(con)
    ws.mine("sales", min_count=2, min_confidence=0.5)
    ws.mine(spelled("ab a"), min_count=1)
    ws.count("sales", min_count=1)
    ws.generate(baskets=10, items=5, mean_length=2, name="made")
    with pytest.raises(BasketryError):
        ws.mine([list(range(40))], min_count=1)
    ws.close()
    others = {each for each in objects(con) if each[1] != "basketry"}
    assert (others, con.execute(settings).fetchall()) == before


def test_views_work_from_a_plain_connection_under_another_name(file):
    with duckdb.connect(file) as con:
        rules = rule_counts(Workspace(con).mine("sales", min_count=2, min_confidence=0).rules)
    with duckdb.connect() as plain:
        plain.execute(f"attach '{file}' as other (read_only)")
        assert counts(plain.sql("from other.basketry.sales_itemsets")) == FREQUENT
        assert rule_counts(plain.sql("from other.basketry.sales_rules")) == rules
        assert plain.sql("from other.basketry.catalog").select("name").distinct().fetchall() == [
            ("sales",)
        ]


@pytest.mark.parametrize("read_only", [False, True])
def test_a_file_may_be_named_like_the_schema(file, read_only):
    with duckdb.connect(file.rename(file.with_stem("basketry")), read_only=read_only) as con:
        found = Workspace(con).mine("sales", min_count=2, min_confidence=1)
        assert counts(found.itemsets) == FREQUENT
        assert len(rule_counts(found.rules)) == 1
