"""Full disks, exhausted memory, damaged files and kills end in a clear error and a sound state."""

import os
import random
import resource
import shutil
import subprocess
import sys
import time

import duckdb
import pytest

from answers import objects
from basketry import InputError, ResourceError, Workspace

KILLS = int(os.environ.get("BASKETRY_KILLS", "10"))
LINES = "select range // 8 as tid, (hash(range) % 40)::integer as item from range({})"
# Ids that do not compress, so that they soon outgrow a small limit.
WIDE = "select md5((range // 4)::varchar) as tid, range % 50 as item from range(2_000_000)"
COMMANDS = [
    "load lines.parquet --name kept --replace",
    "mine sales --min-support 1% --min-confidence 10%",
    "study sales --rates 0,20% --supports 5%",
    "hide sales --itemset 1,2 --min-support 2% --in-place --seed 1",
    "export kept out.csv",
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    with Workspace(folder / "baskets.duckdb") as ws:
        ws.sql(f"create table sales as {LINES.format(8_000)}")
        ws.sql(f"copy ({LINES.format(50_000)}) to '{folder / 'lines.parquet'}'")
        ws.mine("sales", min_support="10%")
        ws.load("sales", name="kept")
    (folder / "out.csv").write_text("an earlier export\n")
    return folder


@pytest.fixture
def folder(original, tmp_path):
    """The folder of `cli`, with a database, a Parquet file and an earlier export."""
    return shutil.copytree(original, tmp_path, dirs_exist_ok=True)


def state(folder):
    """Every stored row, less the times of runs, and the export."""
    with duckdb.connect(folder / "baskets.duckdb") as con:
        timeless = "select columns(lambda name: name not in ('created', 'seconds'))"
        rows = {
            name: sorted(map(repr, con.sql(f'{timeless} from {schema}."{name}"').fetchall()))
            for _, schema, name in objects(con)
        }
    return rows, (folder / "out.csv").read_bytes()


def assert_fails_cleanly(cli, folder, command, *words, **options):
    before = state(folder), sorted(folder.rglob("*"))
    run = cli(*command.split(), **options)
    assert run.returncode in (1, 2), run.stderr
    assert "Traceback" not in run.stderr
    message = run.stderr[run.stderr.index("Error: ") :]
    assert len(message.splitlines()) <= 2
    assert all(word in message for word in words), message
    assert (state(folder), sorted(folder.rglob("*"))) == before


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_exhausted_memory(cli, folder):
    command = "mine lines.parquet --min-count 1 --memory-limit 32MB"
    with duckdb.connect() as con:
        long_ids = "select repeat(range::varchar, 20_000_000) as tid, 1 as item from range(4)"
        con.execute(f"copy ({long_ids}) to '{folder / 'lines.parquet'}'")
    assert_fails_cleanly(cli, folder, command, "Memory ran out", "--memory-limit")


def test_a_full_spill_folder(cli, folder):
    (folder / "spill").mkdir()
    with duckdb.connect() as con:
        con.execute(f"copy ({WIDE}) to '{folder / 'wide.parquet'}'")
    command = "mine wide.parquet --min-count 9 --memory-limit 64MB --threads 1 --spill-dir spill"
    full = files_of_at_most(100_000)
    assert_fails_cleanly(cli, folder, command, "no room", "--spill-dir", preexec_fn=full)


def test_a_borrowed_connection_with_no_room_to_spill_goes_on_working(con, ws, tmp_path):
    con.execute(
        f"set temp_directory = '{tmp_path}'; set max_temp_directory_size = '1MB';"
        f"set memory_limit = '64MB'; set threads = 1; create view wide as {WIDE}"
    )
    before = objects(con)
    with pytest.raises(ResourceError, match="no room left to spill"):
        ws.mine("wide", min_count=9)
    assert objects(con) == before
    assert ws.count([["a", "b"]], min_count=1) == 3


@pytest.mark.parametrize("command", [COMMANDS[0], COMMANDS[-1]], ids=["database", "output"])
def test_a_full_disk(cli, folder, command):
    full = files_of_at_most(10_000)
    assert_fails_cleanly(cli, folder, command, "Free some disk space", preexec_fn=full)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_an_unwritable_folder(cli, folder):
    (folder / "locked").mkdir(mode=0o500)
    assert_fails_cleanly(cli, folder, "export kept locked/out.csv", "Cannot write")


def test_an_output_that_cannot_be_made(cli, folder):
    assert_fails_cleanly(cli, folder, f"export kept {'x' * 300}.csv", "Cannot write")


def truncated(data):
    return data[: len(data) // 2]


def overwritten(data):
    """The first bytes and the last stay, so that the file still opens."""
    start, end = (4, len(data) // 2) if data.startswith(b"PAR1") else (len(data) // 8, len(data))
    return data[:start] + b"\xff" * (end - start) + data[end:]


@pytest.mark.parametrize("damage", [truncated, overwritten])
@pytest.mark.parametrize("reading", ["", "--tid tid --item item"])
def test_a_damaged_parquet_file(cli, folder, damage, reading):
    path = folder / "lines.parquet"
    path.write_bytes(damage(path.read_bytes()))
    assert_fails_cleanly(cli, folder, f"load lines.parquet {reading}", "Cannot read lines.parquet")


@pytest.mark.parametrize("damage", [truncated, overwritten])
def test_a_damaged_database(cli, folder, damage):
    damaged = damage((folder / "baskets.duckdb").read_bytes())
    (folder / "damaged.duckdb").write_bytes(damaged)
    command = "mine kept --min-support 5% --db damaged.duckdb"
    assert_fails_cleanly(cli, folder, command, "restore it from a copy")
    assert (folder / "damaged.duckdb").read_bytes() == damaged


def test_a_source_that_vanishes_as_it_is_read(con, folder):
    path = folder / "lines.parquet"

    def remove_it(statement):
        if "distinct_lines as" in statement:
            path.unlink()

    with pytest.raises(InputError, match=r"Cannot read .*lines\.parquet.*still there"):
        Workspace(con, trace=remove_it).mine(path, min_support="5%")
    assert objects(con) == set()


def test_a_source_that_vanished_since_it_was_mined(cli, folder):
    assert cli("mine", "lines.parquet", "--min-support", "5%", "--no-copy").returncode == 0
    (folder / "lines.parquet").unlink()
    assert_fails_cleanly(cli, folder, "mine lines --min-support 1%", "no file", "lines.parquet")


def run_until(folder, command, statements=None, pause=0):
    """Run a command, and kill it a pause after so many statements. Gives the number it began."""
    words = [sys.executable, "-m", "basketry", *command.split(), "--show-sql"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    begun = 0
    with subprocess.Popen(words, cwd=folder, **pipes) as process:
        for line in process.stderr:
            begun += line.endswith(";\n")
            if begun == statements:
                time.sleep(pause)
                process.kill()
                break
    assert statements or process.returncode == 0
    return begun


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[0])
def test_a_kill_leaves_the_state_before_or_after(original, tmp_path, command):
    def fresh():
        shutil.rmtree(tmp_path)
        return shutil.copytree(original, tmp_path)

    before = state(fresh())
    statements = run_until(tmp_path, command)
    after = state(tmp_path)
    assert after != before
    dice = random.Random(command)
    for kill in range(KILLS // len(COMMANDS)):
        # Every other kill is aimed at the end, where the commit and the checkpoint are.
        earliest = statements - 3 if kill % 2 else 1
        moment = dice.randint(earliest, statements), dice.uniform(0, 0.02)
        run_until(fresh(), command, *moment)
        assert state(tmp_path) in (before, after), moment
