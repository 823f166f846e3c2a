"""Listing the frequent itemsets, within a limit, and storing them."""

from dataclasses import dataclass
from fractions import Fraction

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import LimitError, UsageError
from basketry.engine.session import Engine
from basketry.engine.shares import percent, whole_number
from basketry.engine.templates import Sql, Table, render
from basketry.inputs.lines import Lines
from basketry.mining.search import MAX_NODES, SearchTooLargeError, Tree, search

MAX_ROWS = 30_000_000
# An itemset's places are bits of one 32-bit number, and n items have 2^n - 1 subsets.
HIGHEST_MAX_ROWS = 2_000_000_000
# A smaller search is simply finished, so that a refusal can give the exact size.
NODES_BEFORE_CHECKS = 1_000_000


@dataclass(frozen=True)
class Itemsets:
    """Frequent itemsets in their folded form, in a scratch table or a stored one."""

    nodes: Table | Sql
    # The number of frequent items.
    item_count: int
    size: int
    baskets: int

    @classmethod
    def stored(cls, entry: Entry) -> "Itemsets":
        found = entry.parameters
        return cls(entry.table("__nodes"), found["items"], found["itemsets"], entry.baskets)

    def keyed_nodes(self) -> Sql:
        return render("views/keyed_nodes", nodes=self.nodes, item_count=self.item_count)

    def query(self) -> Sql:
        """The rows of NAME_itemsets."""
        return render(
            "views/itemsets", nodes=self.nodes, keyed_nodes=self.keyed_nodes(), baskets=self.baskets
        )


def row_limit(max_rows: int | None) -> int:
    if max_rows is None:
        return MAX_ROWS
    if whole_number(max_rows, "--max-rows") > HIGHEST_MAX_ROWS:
        raise UsageError(f"--max-rows can be at most {HIGHEST_MAX_ROWS:,}.")
    return max_rows


def find_itemsets(
    engine: Engine,
    lines: Lines,
    min_count: int,
    max_length: int | None = None,
    max_rows: int = MAX_ROWS,
) -> Itemsets:
    def refuse(size: str) -> LimitError:
        return LimitError(
            f"There are {size} frequent itemsets, and the limit for a listing is {max_rows:,}. "
            "Raise the minimum support, set --max-length, use `count`, or raise --max-rows."
        )

    def stop_if_hopeless(tree: Tree) -> None:
        if tree.nodes > NODES_BEFORE_CHECKS and (size := tree.spectrum().total()) > max_rows:
            raise refuse(f"at least {size:,}")

    try:
        # A cap on length would cut through folded nodes, so it goes with an unfolded search.
        tree = search(
            engine,
            lines,
            min_count,
            max_length=max_length,
            fold=max_length is None,
            max_nodes=max(max_rows, MAX_NODES),
            after_level=stop_if_hopeless,
        )
    except SearchTooLargeError as error:
        if error.at_least > max_rows:
            raise refuse(f"at least {error.at_least:,}") from None
        raise
    if (size := tree.spectrum().total()) > max_rows:
        raise refuse(f"{size:,}")
    engine.stage("Collecting itemsets")
    nodes = engine.scratch("folded", tree.folded())
    tree.discard()
    return Itemsets(nodes, tree.items.rows, size, lines.baskets)


def remark_on_nothing(engine: Engine, lines: Lines, min_count: int) -> None:
    best = engine.value(render("mine/best_count", lines=lines.table))
    engine.warn(
        f"No itemset is in {min_count:,} baskets. The best support is {best}/{lines.baskets} "
        f"({percent(Fraction(best, lines.baskets))}): lower the minimum."
    )


def store_itemsets(
    catalog: Catalog, lines_entry: Entry, found: Itemsets, parameters: dict[str, object]
) -> Entry:
    parameters = parameters | {"items": found.item_count, "itemsets": found.size}
    name, source = lines_entry.name, lines_entry.source
    with catalog.publish(name, "mining", source, found.baskets, parameters) as entry:
        catalog.add_table(entry, "__nodes", f"from {found.nodes}")
        in_view = Itemsets(entry.bare("__nodes"), found.item_count, found.size, found.baskets)
        catalog.add_view(entry, "_itemsets", in_view.query())
    return entry
