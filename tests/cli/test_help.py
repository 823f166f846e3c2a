import os
import shlex

import pytest
import typer

from basketry.cli import app


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_the_example_in_the_help_runs(cli, shop, command):
    example = cli(command, "--help").stdout.split("Example:\n")[1].splitlines()[0]
    program, *arguments = shlex.split(example)
    assert (program, arguments[0]) == ("basketry", command)
    if command in ("load", "mine", "study", "forecast", "recover"):
        # The stored shop was read from another copy of the file.
        shop.unlink()
    if command == "undo":
        cli("sql", "create table sales as from 'data/shop.csv'")
        cli("hide", "sales", "--itemset", "beer,diapers", "--min-count", 30, "--in-place")
    done = cli(*arguments)
    assert done.returncode == 0, done.stderr


def test_help_imports_nothing_heavy(cli):
    done = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "basketry demo" in done.stdout
    assert "typer" in imported
    assert not imported & {"duckdb", "rich", "pandas", "numpy"}
