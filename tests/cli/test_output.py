import csv
import io
import json
import os
from decimal import Decimal

import duckdb
import pytest

ASCII = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def parse(text, output_format):
    if output_format == "csv":
        return list(csv.DictReader(io.StringIO(text)))
    return json.loads(text, parse_constant=pytest.fail, parse_int=Decimal)


@pytest.mark.parametrize("output_format", ["csv", "json"])
def test_csv_and_json_hold_every_row_and_column_in_order(cli, shop, output_format):
    rows = parse(cli("rules", "shop", "--format", output_format).stdout, output_format)
    with duckdb.connect(shop) as con:
        stored = con.sql(
            "from basketry.shop_rules "
            "order by lift desc, count desc, len(antecedent), antecedent, consequent"
        )
        assert list(rows[0]) == stored.columns
        expected = stored.select("antecedent, conviction").fetchall()
    as_list = json.loads if output_format == "csv" else list
    assert len(rows) > 20
    assert [(as_list(row["antecedent"]), float(row["conviction"])) for row in rows] == expected


@pytest.mark.parametrize("output_format", ["csv", "json"])
def test_an_empty_result_is_valid(cli, output_format):
    done = cli("sql", "select 1 as one where false", "--format", output_format)
    assert (done.returncode, parse(done.stdout, output_format)) == (0, [])


def test_json_holds_infinity_and_long_numbers(cli):
    query = f"select 'inf'::double as x, sum({2**62 + 1}) as total from range(4)"
    rows = parse(cli("sql", query, "--format", "json").stdout, "json")
    assert rows == [{"x": "Infinity", "total": 2**64 + 4}]


def test_a_table_says_when_it_cuts(cli):
    cut, whole = cli("sql", "from range(21)"), cli("sql", "from range(20)")
    assert cut.stdout == whole.stdout
    assert "first 20 rows" in cut.stderr
    assert whole.stderr == ""
    assert cli("sql", "from range(99)", "--limit", 30).stdout.split()[-1] == "29"


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_a_huge_count_is_exact(cli, tmp_path, output_format):
    (tmp_path / "one.dat").write_text(" ".join(map(str, range(200))) + "\n")
    done = cli("count", "one.dat", "--min-count", 1, "--format", output_format)
    assert str(2**200 - 1) in done.stdout
    if output_format == "json":
        assert json.loads(done.stdout) == [{"itemsets": 2**200 - 1}]


@pytest.mark.parametrize(
    ("output_format", "shown"), [("table", r"caf\xe9"), ("csv", "café"), ("json", "café")]
)
def test_an_ascii_locale_prints_any_item(cli, tmp_path, output_format, shown):
    (tmp_path / "menu.csv").write_text("tid,item\n1,café\n", encoding="utf-8")
    done = cli("mine", "menu.csv", "--min-count", 1, "--format", output_format, env=ASCII)
    assert done.returncode == 0, done.stderr
    assert shown in done.stdout


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_times_with_a_zone_print(cli, output_format):
    query = "select timestamptz '2025-03-04 05:06:07+00' as moment, [moment] as moments"
    done = cli("sql", query, "--format", output_format, env=os.environ | {"TZ": "UTC"})
    assert done.stdout.count("05:06:07") == 2, done.stderr


def test_a_table_spells_out_control_characters(cli):
    assert r"\x1b[2J" in cli("sql", "select chr(27) || '[2J' as item").stdout


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("create table t (a int); show tables", [{"name": "t"}]),
        ("create table t (a int); insert into t values (1) returning a", [{"a": 1}]),
        ("select 1 as a, 2 as a -- twice", [{"a": 1, "a_1": 2}]),
    ],
)
def test_any_statement_with_rows_prints_them(cli, query, rows):
    assert parse(cli("sql", query, "--format", "json").stdout, "json") == rows


@pytest.mark.parametrize("output_format", ["table", "csv"])
@pytest.mark.parametrize("ending", ["; -- comment", "; /* a;b */ ;\n-- c\n", " -- ;"])
def test_a_query_may_end_in_semicolons_and_comments(cli, ending, output_format):
    done = cli("sql", f"select 'é;--' as a{ending}", "--format", output_format)
    assert (done.returncode, done.stdout.split()[-1:]) == (0, ["é;--"]), done.stderr


def test_a_negative_limit_is_refused(cli):
    done = cli("sql", "select 1", "--limit", -1)
    assert (done.returncode, done.stdout) == (2, "")


def test_a_table_does_not_round_items(cli):
    assert "1.00001, 1.00002" in cli("sql", "select [1.00001, 1.00002]::double[] as items").stdout
