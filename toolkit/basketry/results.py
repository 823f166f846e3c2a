"""What the methods of a Workspace return: handles on stored results."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.connection import expand_home
from basketry.engine.errors import UsageError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result:
    """Something stored under a name. It keeps its workspace's connection alive."""

    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        self._catalog = catalog
        self.name = entry.name
        self.baskets = entry.baskets
        self.parameters: dict[str, Any] = entry.parameters
        self.remarks = list(catalog.engine.remarks)

    @property
    def source_name(self) -> str:
        """Lets a result stand for its lines wherever a source is taken."""
        return self.name

    def _view(
        self, suffix: str, cure: str = "It was dropped or replaced."
    ) -> duckdb.DuckDBPyRelation:
        for entry in self._catalog.entries(self.name):
            if suffix in entry.objects:
                return self._catalog.engine.relation(f"from {entry.table(suffix)}")
        raise UsageError(f"There is no {self.name + suffix!r}. {cure}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"


class Dataset(Result):
    """A stored table of distinct lines."""

    @property
    def lines(self) -> duckdb.DuckDBPyRelation:
        return self._view("")

    def __str__(self) -> str:
        return f"{self.name}: {self.parameters['lines']:,} lines in {self.baskets:,} baskets"


class Mining(Result):
    """Frequent itemsets, and rules if a confidence was given."""

    def __init__(self, catalog: Catalog, entry: Entry) -> None:
        super().__init__(catalog, entry)
        self.min_count: int = entry.parameters["min_count"]
        self.itemset_count: int = entry.parameters["itemsets"]
        rules = catalog.find(entry.name, "rules")
        self.rule_count: int | None = rules.parameters["rules"] if rules else None

    def _view(
        self, suffix: str, cure: str = "It was dropped or replaced."
    ) -> duckdb.DuckDBPyRelation:
        current = self._catalog.find(self.name, "mining")
        if current and (current.baskets, current.parameters) != (self.baskets, self.parameters):
            raise UsageError(
                f"{self.name!r} was mined again, which replaced this result. "
                "To keep both, give each mining its own name."
            )
        return super()._view(suffix, cure)

    @property
    def itemsets(self) -> duckdb.DuckDBPyRelation:
        return self._view("_itemsets")

    @property
    def rules(self) -> duckdb.DuckDBPyRelation:
        return self._view("_rules", "Give min_confidence to mine() or rules().")

    def __str__(self) -> str:
        rules = "" if self.rule_count is None else f" and {self.rule_count:,} rules"
        return (
            f"{self.name}: {self.itemset_count:,} itemsets{rules} "
            f"in at least {self.min_count:,} of {self.baskets:,} baskets"
        )


class Hiding(Dataset):
    """A release, and what it cost. After a dry run, `unstored` holds the rows of its views."""

    def __init__(
        self, catalog: Catalog, entry: Entry, unstored: dict[str, duckdb.DuckDBPyRelation]
    ) -> None:
        super().__init__(catalog, entry)
        self._unstored = unstored
        self.measures: dict[str, Any] = self.summary.to_dicts()[0]

    def _view(
        self, suffix: str, cure: str = "It was dropped or replaced."
    ) -> duckdb.DuckDBPyRelation:
        if not self._unstored:
            return super()._view(suffix, cure)
        if suffix not in self._unstored:
            raise UsageError("A dry run makes no lines. Run it again without dry_run.")
        return self._unstored[suffix]

    @property
    def source_name(self) -> str:
        if self._unstored:
            self._view("")
        return self.name

    @property
    def summary(self) -> duckdb.DuckDBPyRelation:
        return self._view("_hiding")

    @property
    def sensitive(self) -> duckdb.DuckDBPyRelation:
        return self._view("_sensitive")

    @property
    def deletions(self) -> duckdb.DuckDBPyRelation:
        return self._view("_deletions")

    @property
    def side_effects(self) -> duckdb.DuckDBPyRelation:
        return self._view("_side_effects")

    @property
    def exposure(self) -> duckdb.DuckDBPyRelation:
        return self._view("_exposure")

    def __str__(self) -> str:
        return (
            "{name}: nothing sensitive can be mined after {deletions:,} deletions, which lose "
            "{lost:,} of {protected:,} other itemsets"
        ).format(name=self.name, **self.measures)


@dataclass(frozen=True)
class Verification:
    """True if no sensitive pattern can be mined."""

    # The patterns that can, as text.
    visible: list[str]
    patterns: duckdb.DuckDBPyRelation

    def __bool__(self) -> bool:
        return not self.visible

    def __str__(self) -> str:
        if not self.visible:
            return "Nothing sensitive can be mined"
        more = f", and {len(self.visible) - 1:,} more" if len(self.visible) > 1 else ""
        return f"Still minable: {self.visible[0]}{more}"


@dataclass(frozen=True)
class Comparison:
    """Hiding methods side by side: a row for each number of patterns and each method."""

    title: str
    # As text. Of drawn patterns, a row for K used the first K.
    patterns: list[str]
    table: duckdb.DuckDBPyRelation

    def figure(self) -> "Figure":
        from basketry.report.hiding import comparison_figure

        return comparison_figure(self.table.to_dicts(), self.title)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the figure as PNG, SVG or HTML."""
        from basketry.report.saving import save_figures

        save_figures([self.figure()], expand_home(file), self.title)


@dataclass(frozen=True)
class Demo:
    """The result of each step of the demo."""

    mining: Mining
    hiding: Hiding
