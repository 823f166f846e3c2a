"""Past each stated limit, a process with little memory and CPU time refuses, and stores nothing."""

import gzip
import resource

import duckdb
import pytest

from answers import objects

MOST_BYTES, MOST_CPU_SECONDS = 1_500 * 2**20, 60
MANY = ",".join(map(str, range(1, 401)))
# A query for lines, the command on them, and some words of its refusal.
JOBS = {
    "itemsets": (
        "select tid, item from range(3) as a(tid), range(200) as b(item)",
        "mine sales --min-count 1",
        "limit for a listing is 30,000,000",
    ),
    "rules": (
        "select tid, item from range(3) as a(tid), range(19) as b(item)",
        "mine sales --min-count 1 --min-confidence 50%",
        "rules, and the limit for a listing is 30,000,000",
    ),
    "basket length": (
        "select 0 as tid, range as item from range(20_000) "
        "union all select range + 1, range % 20_000 from range(40_000)",
        "mine sales --min-count 1",
        "20,000 frequent items, and the limit is 10,000",
    ),
    "study cells": (
        "select range // 2 as tid, range % 3 as item from range(2_000)",
        f"study sales --rates 0,0.1,0.2 --counts {MANY} --repeats 500",
        "100,000",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


def assert_refused(cli, folder, command, words):
    run = cli(*command.split(), "--threads", 2, preexec_fn=capped)
    assert run.returncode in (1, 2), run.stderr
    assert words in run.stderr.splitlines()[-1]
    with duckdb.connect(folder / "baskets.duckdb") as con:
        assert {name for *_, name in objects(con)} <= {"sales"}


@pytest.mark.parametrize("limit", JOBS)
def test_too_large_a_job(cli, tmp_path, limit):
    lines, command, words = JOBS[limit]
    with duckdb.connect(tmp_path / "baskets.duckdb") as con:
        con.execute(f"create table sales as {lines}")
    assert_refused(cli, tmp_path, command, words)


@pytest.mark.parametrize(
    ("name", "start", "word"),
    [("pairs.csv.gz", b"tid,item\n1,a\n2,", b"xy"), ("baskets.dat.gz", b"1 2\n2 3\n", b"1 ")],
)
def test_too_long_a_line(cli, tmp_path, name, start, word):
    # Each gzip member adds 8 MB to the line.
    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(word * 2**22) * 25)
    words = f"Line 3 of {name} is longer than the limit of 2,000,000 bytes"
    assert_refused(cli, tmp_path, f"load {name}", words)


def test_json_on_one_long_line_is_read(ws, tmp_path):
    rows = ",".join(f'{{"tid": {tid}, "item": "thé"}}' for tid in range(100_000))
    (tmp_path / "lines.json").write_text(f"[{rows}]", encoding="utf-16")
    assert ws.load(tmp_path / "lines.json").baskets == 100_000
