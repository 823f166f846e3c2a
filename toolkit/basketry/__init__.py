"""Market-basket analysis inside DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

from basketry.engine.errors import (
    BasketryError,
    DatabaseError,
    HidingError,
    InputError,
    LimitError,
    ResourceError,
    UsageError,
)

if TYPE_CHECKING:
    from basketry.noise.formulas import count_at_rate, exact_survival, survival
    from basketry.results import (
        Comparison,
        Dataset,
        Demo,
        Forecast,
        Hiding,
        Mining,
        Noise,
        Recovery,
        Study,
        Verification,
    )
    from basketry.workspace import Workspace

__all__ = [
    "BasketryError",
    "Comparison",
    "DatabaseError",
    "Dataset",
    "Demo",
    "Forecast",
    "Hiding",
    "HidingError",
    "InputError",
    "LimitError",
    "Mining",
    "Noise",
    "Recovery",
    "ResourceError",
    "Study",
    "UsageError",
    "Verification",
    "Workspace",
    "count_at_rate",
    "exact_survival",
    "survival",
]


def __getattr__(name: str) -> object:
    # DuckDB loads on first use, which keeps `basketry --help` quick.
    if name not in __all__:
        raise AttributeError(f"module 'basketry' has no attribute {name!r}")
    module = (
        "workspace" if name == "Workspace" else "results" if name[0].isupper() else "noise.formulas"
    )
    return getattr(import_module(f"basketry.{module}"), name)
