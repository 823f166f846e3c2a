import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from basketry.cli import app


@pytest.fixture(scope="module")
def after_the_demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([sys.executable, "-m", "basketry", "demo"], cwd=folder, check=True)
    shutil.copy(Path(__file__).parents[2] / "data" / "shop.csv", folder / "orders.csv")
    return folder


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_the_example_in_the_help_runs(cli, after_the_demo, tmp_path, command):
    shutil.copytree(after_the_demo, tmp_path, dirs_exist_ok=True)
    example = cli(command, "--help").stdout.split("Example:\n")[1].splitlines()[0]
    program, *arguments = shlex.split(example)
    assert (program, arguments[0]) == ("basketry", command)
    if command == "undo":
        cli("sql", "create table sales as from 'orders.csv'")
        cli("hide", "sales", "--itemset", "beer,diapers", "--min-count", 30, "--in-place")
    done = cli(*arguments)
    assert done.returncode == 0, done.stderr


def test_help_imports_nothing_heavy(cli):
    done = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "basketry demo" in done.stdout
    assert "typer" in imported
    assert not imported & {"duckdb", "rich", "pandas", "numpy"}
