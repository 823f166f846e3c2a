import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets."""
    if not (folder := os.environ.get("BASKETRY_DATA")):
        pytest.skip("BASKETRY_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def expected(public_data):
    """The folder of right answers on the public data."""
    return public_data.parent / "expected"


@pytest.fixture
def cli(tmp_path):
    """Run the command as a real process in tmp_path, and return the CompletedProcess."""

    def run(*arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "basketry", *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )

    return run


@pytest.fixture
def con():
    """A caller's connection to an empty database in memory."""
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture
def ws(con):
    """A workspace that borrows `con`."""
    from basketry import Workspace

    return Workspace(con)
