"""One command does not undo another, and a file that is replaced harms nothing else."""

import os
import stat
import subprocess
import sys

import duckdb
import pytest

from basketry import UsageError, Workspace

MINING = {"min_count": 2, "min_confidence": 0.5}


@pytest.fixture
def sales(tmp_path):
    path = tmp_path / "sales.csv"
    rows = (f"{tid},{item},{tid % 3}" for tid in range(30) for item in "abc"[: 2 + tid % 2])
    path.write_text("\n".join(["tid,item,quantity", *rows]))
    return path


def kinds(ws):
    return {kind for (kind,) in ws.list().filter("name = 'sales'").select("kind").fetchall()}


def test_a_name_without_a_copy_stays_so(ws, sales):
    ws.mine(sales, no_copy=True, **MINING)
    ws.forecast("sales", rate=0.1, min_count=2)
    ws.noise("sales", rate=0.1)
    assert kinds(ws) == {"source", "mining", "rules", "forecast"}


def test_results_outlive_a_later_copy_of_the_same_lines(ws, sales):
    rules = ws.mine(sales, no_copy=True, **MINING).rules.fetchall()
    ws.load(sales)
    assert kinds(ws) == {"dataset", "mining", "rules"}
    assert sorted(ws.sql("from basketry.sales_rules").fetchall()) == sorted(rules)


def test_other_options_drop_results_only_with_a_word(ws, sales):
    ws.mine(sales, where="quantity > 0", **MINING)
    ws.noise(sales, rate=0.1)
    assert kinds(ws) == {"dataset", "mining", "rules"}
    remarks = ws.forecast(sales, rate=0.1, min_count=2).remarks
    assert any("quantity > 0" in each and "mining, rules" in each for each in remarks)


def test_a_private_file_stays_private_and_a_link_is_written_through(ws, sales, tmp_path):
    ws.load(sales)
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    ws.export("sales", link)
    assert link.is_symlink()
    assert real.read_text().startswith("tid,item")
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(UsageError, match="pipe"):
        ws.export("sales", pipe)


def test_a_database_in_use_or_with_a_log_is_not_replaced(ws, cli, sales, tmp_path):
    cli("load", sales)
    ws.load(sales)
    live = tmp_path / "live.duckdb"
    with duckdb.connect(live) as other:
        other.execute("create table mine as select 1")
        assert "in use" in cli("export", "sales", live).stderr
        with pytest.raises(UsageError, match="in use"):
            ws.export("sales", live)
    crash = f"import duckdb, os; c = duckdb.connect('{live}'); c.sql('create table b(a int)')"
    subprocess.run([sys.executable, "-c", f"{crash}; os._exit(0)"], check=True)
    assert "holds changes" in cli("export", "sales", live).stderr
    duckdb.connect(live).close()
    assert cli("export", "sales", live).returncode == 0


def test_only_its_owner_can_enter_the_spill_folder(tmp_path):
    with Workspace(spill_dir=tmp_path):
        (folder,) = tmp_path.iterdir()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert not folder.exists()
