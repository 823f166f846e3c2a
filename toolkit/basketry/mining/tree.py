"""The search tree: frequent itemsets with their perfect extensions folded away."""

from dataclasses import dataclass, field

from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render
from basketry.mining.spectrum import Spectrum

# A smaller table is not worth the planning, and a larger one has row groups enough.
MIN_SHARED_ROWS, MAX_SHARED_ROWS = 4_000, 250_000


def shared_out(table: Table, columns: str = "*") -> Sql:
    """A table as the input of work that should go to all threads."""
    rows = Sql(f"(select {columns} from {table})")
    if MIN_SHARED_ROWS < table.rows < MAX_SHARED_ROWS:
        return Sql(f"({render('mine/shared_out', rows=rows)})")
    return rows


@dataclass
class Tree:
    """The frequent itemsets of some lines, with perfect extensions folded."""

    engine: Engine
    items: Table
    max_length: int | None
    levels: list[Sql] = field(default_factory=list)
    nodes: int = 0
    # The scratch tables that `levels` read.
    tables: list[Table] = field(default_factory=list)

    def steps(self, min_count: int = 0) -> Table:
        """The tree in the form that is unfolded. Its levels are gone afterwards."""
        steps = self.engine.step("mine/coded_steps", steps=self._steps(min_count), items=self.items)
        self.engine.discard(*self.tables)
        return steps

    def spectrum(self, by_count: bool = False, steps: Table | None = None) -> Spectrum:
        query = render("mine/spectrum", steps=steps or Sql(f"({self._steps()})"), by_count=by_count)
        return Spectrum(self.engine.rows(query), self.max_length)

    def discard(self) -> None:
        self.engine.discard(self.items, *self.tables)

    def _steps(self, min_count: int = 0) -> Sql:
        tree = render("mine/tree", levels=self.levels)
        return render("mine/steps", tree=Sql(f"from ({tree}) where count >= {min_count}"))
