"""A handle on something that is stored under a name."""

from typing import TYPE_CHECKING, Any

import duckdb

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import UsageError

if TYPE_CHECKING:
    pass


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
