"""The results of `noise`, `study`, `forecast` and `recover`."""

from __future__ import annotations

from fractions import Fraction
from pathlib import Path
from typing import Self

from duckdb import DuckDBPyRelation

from basketry.engine.shares import percent
from basketry.engine.templates import literal_rows
from basketry.results.base import Dataset, Result


class Noise(Dataset):
    """A dataset that has lost lines at random."""

    @property
    def summary(self) -> DuckDBPyRelation:
        """One row: the lines that stayed, against those that were expected to."""
        lines, expected = self.parameters["lines"], self.parameters["expected_lines"]
        row = {
            "name": ("varchar", self.name),
            "rate": ("double", Fraction(self.parameters["rate"])),
            "baskets": ("bigint", self.baskets),
            "lines": ("bigint", lines),
            "expected_lines": ("double", expected),
            "difference": ("double", lines - expected),
            "relative_difference": ("double", (lines - expected) / self.parameters["clean_lines"]),
        }
        kinds = {column: kind for column, (kind, _) in row.items()}
        return self._catalog.engine.relation(literal_rows(kinds, [[v for _, v in row.values()]]))


class _Gridded(Result):
    def saved_to(self, path: Path | None) -> Self:
        return self

    def __str__(self) -> str:
        given = self.parameters
        thresholds = len(given["supports"] or given["counts"])
        return f"{self.name}: {len(given['rates'])} rates by {thresholds} thresholds"


class Study(_Gridded):
    """Mining over a grid of rates and thresholds."""

    @property
    def grid(self) -> DuckDBPyRelation:
        return self._view("_study")

    @property
    def summary(self) -> DuckDBPyRelation:
        return self._view("_study_summary")

    @property
    def itemsets(self) -> DuckDBPyRelation:
        return self._view("_study_itemsets", "Run study() without grid_only.")

    @property
    def rules(self) -> DuckDBPyRelation:
        return self._view("_study_rules", "Give min_confidence to study().")

    @property
    def counts(self) -> DuckDBPyRelation:
        return self._view("_study_counts", "Run study() without grid_only.")


class Forecast(_Gridded):
    """What noise is expected to do."""

    @property
    def grid(self) -> DuckDBPyRelation:
        return self._view("_forecast")

    @property
    def itemsets(self) -> DuckDBPyRelation:
        return self._view("_forecast_itemsets")


class Recovery(Result):
    """Estimates of the counts before lines were lost."""

    @property
    def itemsets(self) -> DuckDBPyRelation:
        return self._view("_recovery")

    @property
    def rules(self) -> DuckDBPyRelation:
        return self._view("_recovery_rules", "Give min_confidence to recover().")

    def __str__(self) -> str:
        rate = percent(Fraction(self.parameters["rate"]))
        return f"{self.name}: {self.parameters['itemsets']:,} itemsets corrected for {rate} lost"
