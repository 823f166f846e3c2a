"""The result of `mine`."""

import duckdb

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import UsageError
from basketry.results.base import Result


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
        if by := self.parameters["by"]:
            return f"{self.name}: {self.itemset_count:,} itemsets{rules}, by {by}"
        return (
            f"{self.name}: {self.itemset_count:,} itemsets{rules} "
            f"in at least {self.min_count:,} of {self.baskets:,} baskets"
        )
