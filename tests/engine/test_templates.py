import jinja2
import pytest

from basketry.engine.templates import SQL_ROOT, identifier, quote


def test_every_template_is_valid_jinja():
    # sqlfluff passes over a file that it cannot render, so this is the check for it.
    templates = sorted(SQL_ROOT.rglob("*.sql"))
    assert templates
    for path in templates:
        jinja2.Environment().parse(path.read_text(encoding="utf-8"), filename=str(path))


@pytest.mark.parametrize("value", ["it's", 'a"b\\', "{{ x }} <&>", -3, 0.1, None, ["a'", "é"]])
def test_a_quoted_value_reads_back_unchanged(con, value):
    assert con.execute(f"select {quote(value)}").fetchall() == [(value,)]


def test_a_quoted_name_reads_back_unchanged(con):
    name = 'a "b".c; --'
    assert con.sql(f"select 1 as {identifier(name)}").columns == [name]
