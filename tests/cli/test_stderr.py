import os
import subprocess
import sys
from contextlib import suppress

import pytest


@pytest.mark.parametrize(
    ("code", "arguments", "message"),
    [
        (2, "mine data/shop.csv --min-support 1", "--min-count"),
        (2, "mine data/shop.csv --no-such-option", "--no-such-option"),
        (2, "rules shpo", "Did you mean 'shop'"),
        (2, "sql selec", "syntax error"),
        (1, "load empty.csv", "is empty"),
        (1, "mine shop --min-support 1% --max-rows 5", "--max-rows"),
        (1, "sql select(error('late'))", "late"),
        (1, "sql select(error('late')) --format csv", "late"),
    ],
)
def test_an_error_has_its_exit_code_and_no_traceback(cli, shop, code, arguments, message):
    (shop.parent / "empty.csv").touch()
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout) == (code, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_show_sql_leaves_stdout_to_the_result(cli, shop):
    arguments = ("count", "shop", "--min-support", "5%", "--format", "csv")
    plain, traced = cli(*arguments), cli(*arguments, "--show-sql")
    assert plain.stdout.startswith("itemsets\n")
    assert traced.stdout == plain.stdout
    assert "create temporary table" in traced.stderr
    assert plain.stderr == ""


def test_a_terminal_gets_a_progress_bar(tmp_path):
    reader, terminal = pytest.importorskip("pty").openpty()
    # The bar waits half a second before it shows, and this source takes longer on any machine.
    slow = "sleep_ms(700) is null"
    (tmp_path / "one.csv").write_text("tid,item\n1,a\n")
    arguments = ["count", "one.csv", "--min-count", "1", "--where", slow, "--format", "csv"]
    with subprocess.Popen(
        [sys.executable, "-m", "basketry", *arguments],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm", "PYTHONUTF8": "1"},
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(reader, 4096):
                shown += chunk
        os.close(reader)
        assert process.stdout.read() == b"itemsets\n1\n", shown
    assert "Counting items" in shown.decode()
    assert "━" in shown.decode()


@pytest.mark.parametrize(
    "arguments",
    [
        ("mine", "data/shop.csv", "--min-count", 99, "--db", "data/shop.csv"),
        ("itemsets", "shop", "--contains", "a\nb"),
        ("itemsets", "shop", "--db", "~no-such-user/x.duckdb"),
        ("export", "shop", "~no-such-user/x.csv"),
        ("sql", "select '\udcff'"),
    ],
)
def test_an_odd_argument_gets_one_plain_line(cli, shop, arguments):
    done = cli(*arguments)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
