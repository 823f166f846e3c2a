import shutil
from pathlib import Path

import pytest

from basketry import Workspace

DATA = Path(__file__).parents[2] / "data"


@pytest.fixture(scope="session")
def mined_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("mined") / "baskets.duckdb"
    with Workspace(path) as workspace:
        workspace.mine(DATA / "shop.csv", min_support="1%", min_confidence="50%")
    return path


@pytest.fixture
def shop(mined_database, tmp_path):
    """Put the mined shop in the default database of `cli`, and data/ beside it."""
    shutil.copytree(DATA, tmp_path / "data")
    return Path(shutil.copy(mined_database, tmp_path))
