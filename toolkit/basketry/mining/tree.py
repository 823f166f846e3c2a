"""The search tree: frequent itemsets with their perfect extensions folded away."""

from dataclasses import dataclass, field

from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, quote, render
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
    # Whether the codes in `items` differ from the items themselves.
    recoded: bool
    max_length: int | None
    levels: list[Sql] = field(default_factory=list)
    nodes: int = 0
    # The scratch tables that `levels` read.
    tables: list[Table] = field(default_factory=list)

    def steps(self) -> Table:
        """The tree in the form that is unfolded. Its levels are gone afterwards."""
        tree = render("mine/tree", levels=self.levels)
        steps = self.engine.step("mine/steps", tree=tree, items=self.items)
        self.engine.discard(*self.tables)
        return steps

    def spectrum(self, by_count: bool = False) -> Spectrum:
        tree = render("mine/tree", levels=self.levels)
        rows = self.engine.rows(render("mine/spectrum", tree=tree, by_count=by_count))
        return Spectrum(rows, self.max_length)

    def discard(self) -> None:
        self.engine.discard(self.items, *self.tables)

    def unfold(self, steps: Table, longest: int, flags: bool) -> Sql:
        """A bracketed query for every itemset. It does the work each time that it is read."""
        levels = [Sql(f"length{length}") for length in range(1, max(1, longest) + 1)]
        queries = [render("mine/unfold_first", steps=steps)]
        queries += [
            render("mine/unfold", shorter=shorter, steps=steps, places=range(1, length + 1))
            for length, shorter in enumerate(levels[:-1], start=2)
        ]
        listings = (self._listing(levels, length, flags) for length in range(1, len(levels) + 1))
        coded = render(
            "mine/unfolded",
            levels=zip(levels, queries, strict=True),
            listings=Sql("\nunion all\n".join(listings)),
        )
        listing = render("mine/decoded", coded=coded, items=self.items) if self.recoded else coded
        return Sql(f"({listing})")

    def _listing(self, levels: list[Sql], length: int, flags: bool) -> Sql:
        values = {"level": levels[length - 1], "length": length, "code_list": _codes(length)}
        if not flags:
            return render("mine/listing", **values)
        is_longest, supersets = length == len(levels), Sql("select 0 as node, 0 as count")
        if not is_longest:
            supersets = render(
                "mine/best_supersets",
                shorter=levels[length - 1],
                longer=levels[length],
                items=self.items,
                code_list=_codes(length + 1),
            )
        return render("mine/flagged_listing", supersets=supersets, is_longest=is_longest, **values)


def _codes(length: int) -> Sql:
    return quote([Sql(f"item{place}") for place in range(1, length + 1)])
