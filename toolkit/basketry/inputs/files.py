"""Reading a file, whatever its format."""

from pathlib import Path

from basketry.engine.session import Engine
from basketry.engine.templates import Sql, quote
from basketry.inputs.pairs import Pairs, choose_pairs
from basketry.inputs.reading import Reading


def find_file(word: str) -> Path | None:
    """The absolute path that a word names, if there is a file there."""
    path = Path(word).expanduser()
    return path.resolve() if path.is_file() else None


def stem(path: Path) -> str:
    """The default name of a file's dataset."""
    return Path(path.name.removesuffix(".gz")).stem


def read_file(engine: Engine, path: Path, reading: Reading) -> Pairs:
    return choose_pairs(engine, Sql(f"read_parquet({quote(path)})"), reading)
