"""Market-basket analysis inside DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

from basketry.engine.errors import (
    BasketryError,
    DatabaseError,
    HidingError,
    InputError,
    LimitError,
    UsageError,
)

if TYPE_CHECKING:
    from basketry.results import Comparison, Dataset, Demo, Hiding, Mining, Verification
    from basketry.workspace import Workspace

__all__ = [
    "BasketryError",
    "Comparison",
    "DatabaseError",
    "Dataset",
    "Demo",
    "Hiding",
    "HidingError",
    "InputError",
    "LimitError",
    "Mining",
    "UsageError",
    "Verification",
    "Workspace",
]


def __getattr__(name: str) -> object:
    # DuckDB loads on first use, which keeps `basketry --help` quick.
    if name not in __all__:
        raise AttributeError(f"module 'basketry' has no attribute {name!r}")
    module = "workspace" if name == "Workspace" else "results"
    return getattr(import_module(f"basketry.{module}"), name)
