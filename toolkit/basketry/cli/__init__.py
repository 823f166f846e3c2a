"""The `basketry` command. It parses and prints; the logic is in `Workspace`."""

from basketry.cli import data, mining
from basketry.cli.app import app

__all__ = ["app", "data", "main", "mining"]


def main() -> None:
    app(prog_name="basketry")
