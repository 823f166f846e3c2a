"""What other processes, and signals, can do to a run."""

import signal
import subprocess
import sys

import duckdb
import pytest

from answers import create_lines, objects
from basketry import DatabaseError, Workspace

# Mines again, but halts before its last write, with the old results already dropped.
HALT_WHILE_WRITING = """
import time, basketry

def trace(statement):
    if statement == "commit":
        print("writing", flush=True)
        while True:
            time.sleep(0.1)

ws = basketry.Workspace("baskets.duckdb", trace=trace)
ws.mine("sales", min_count=1, min_confidence=0.1)
"""
HALT_WHILE_EXPORTING = """
import time, basketry

def trace(statement):
    if statement.startswith("copy"):
        print("writing", flush=True)
        time.sleep(600)

ws = basketry.Workspace(trace=trace)
ws.export(ws.load([["a", "b"]]).name, "out.csv")
"""


@pytest.fixture
def database(tmp_path):
    """The default database of `cli`, with a table, its mining, and a view that never ends."""
    with duckdb.connect(tmp_path / "baskets.duckdb") as con:
        create_lines(con)
        con.execute(
            "create view endless as select range % 5 as tid, range % 7 as item "
            "from range(1_000_000_000_000_000)"
        )
        Workspace(con).mine("sales", min_count=2, min_confidence=0.5)
    return tmp_path / "baskets.duckdb"


@pytest.fixture
def start(tmp_path):
    """Start Python in tmp_path, and return once it has printed a line that holds `until`."""
    started = []

    def start(*arguments, until):
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            # A test run in the background would otherwise pass on its ignoring of Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        assert any(until in line for line in process.stdout), f"it ended before {until!r}"
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


def contents(database):
    with duckdb.connect(database) as con:
        return {
            (schema, name): sorted(map(repr, con.sql(f'from {schema}."{name}"').fetchall()))
            for _, schema, name in objects(con)
            if name != "endless"
        }


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGINT], ids=["kill", "ctrl-c"])
def test_a_signal_between_writes_changes_nothing(database, start, sent):
    before = contents(database)
    process = start("-c", HALT_WHILE_WRITING, until="writing")
    process.send_signal(sent)
    assert process.wait(60) != 0
    assert contents(database) == before


@pytest.mark.parametrize(
    ("sent", "code"),
    [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)],
    ids=["kill", "ctrl-c", "terminate"],
)
def test_a_signal_in_a_long_statement_changes_nothing(database, start, sent, code):
    before = contents(database)
    mine = ("mine", "endless", "--name", "sales", "--replace", "--min-count", "1", "--show-sql")
    process = start("-m", "basketry", *mine, until="select distinct")
    process.send_signal(sent)
    assert process.wait(60) == code
    assert "Traceback" not in process.stdout.read()
    assert contents(database) == before


def test_a_draft_is_cleared_away_once_its_process_is_dead(database, start, cli, tmp_path):
    def drafts_after_an_export():
        assert cli("export", "sales_itemsets", "other.csv").returncode == 0
        return list(tmp_path.glob(".basketry-*"))

    process = start("-c", HALT_WHILE_EXPORTING, until="writing")
    assert drafts_after_an_export()
    process.kill()
    process.wait()
    assert not drafts_after_an_export()
    assert not (tmp_path / "out.csv").exists()


def test_a_locked_database_gets_a_plain_message(database, cli):
    with duckdb.connect(database):
        run = cli("mine", "sales", "--min-count", "1")
    assert run.returncode == 1
    assert "in use by another process" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_newer_format_is_refused(database, cli):
    with duckdb.connect(database) as con:
        con.execute("update basketry.catalog__format set version = version + 1")
    before = contents(database)
    run = cli("mine", "sales", "--min-count", "1")
    assert run.returncode == 1
    assert "Upgrade basketry" in run.stderr
    assert contents(database) == before
    with duckdb.connect(database) as con, pytest.raises(DatabaseError, match="Upgrade basketry"):
        Workspace(con).list()


def test_a_file_that_is_no_database_gets_a_plain_message(cli, tmp_path):
    (tmp_path / "notes.duckdb").write_text("not a database\n" * 1000)
    run = cli("list", "--db", "notes.duckdb")
    assert run.returncode == 1
    assert "Cannot open the database" in run.stderr
    assert "Traceback" not in run.stderr
