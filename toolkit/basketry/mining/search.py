"""Apriori, level by level. The statements in sql/mine do the work; this decides which is next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from basketry.engine.errors import LimitError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render
from basketry.inputs.lines import Lines
from basketry.mining.plan import Plan, choose_plan
from basketry.mining.tree import Tree, shared_out

# Nodes are itemsets with their perfect extensions folded away: the true measure of a search.
MAX_NODES = 50_000_000
# Most candidates fail, and cost far less than a node.
CANDIDATES_PER_NODE = 40
MAX_BASKET_LENGTH = 10_000
# What a line takes in memory, counted in pairs.
LINE_WEIGHT = 8
# A level with at most this much in covers keeps them to the end, which saves copying it.
KEPT_COVER_BITS = 2**29


class SearchTooLargeError(LimitError):
    """The search went past its limit. `at_least` itemsets had been found by then."""

    def __init__(self, at_least: int, max_nodes: int) -> None:
        super().__init__(
            f"There are at least {at_least:,} frequent itemsets, and counting them all would take "
            f"more than {max_nodes:,} search nodes. Raise the minimum support, or set --max-length."
        )
        self.at_least = at_least


def search(
    engine: Engine,
    lines: Lines,
    min_count: int,
    *,
    max_length: int | None = None,
    max_nodes: int = MAX_NODES,
    after_level: Callable[[Tree], None] = lambda tree: None,
    plan: Plan | None = None,
) -> Tree:
    """Find every itemset in at least `min_count` baskets. `after_level` may raise to stop."""
    engine.stage("Counting items")
    # Integers serve as their own codes. Other items are slow to sort and copy, so get numbers.
    recoded = not engine.columns(f"from {lines.table}")["item"].endswith(("INT", "INTEGER"))
    items = engine.step("mine/items", lines=lines.table, min_count=min_count, recoded=recoded)
    roots = Sql(f"({render('mine/single_items', items=items)})")
    tree = Tree(engine, items, recoded, max_length, [roots], items.rows)
    if items.rows > 1 and max_length != 1:
        plan = plan or choose_plan(engine, items, lines.baskets)
        apriori = _Apriori(tree, plan, min_count, max_nodes, after_level)
        if plan.dense:
            apriori.from_item_covers(lines)
        else:
            apriori.from_pairs(lines)
    return tree


@dataclass
class _Apriori:
    tree: Tree
    plan: Plan
    min_count: int
    max_nodes: int
    after_level: Callable[[Tree], None]
    # The frequent pairs so far, by which candidates are pruned.
    pairs: list[Sql] = field(default_factory=list)

    def from_item_covers(self, lines: Lines) -> None:
        occurrences = self._render("item_baskets", lines=lines.table)
        self._climb(self.tree.levels[0], 1, [(lines.baskets, occurrences)])

    def from_pairs(self, lines: Lines) -> None:
        engine = self.tree.engine
        engine.stage("Counting pairs")
        table = self._step("baskets", lines=lines.table)
        baskets = shared_out(table, "rowid as basket_id, ranks")
        for first, last in self._batches(table):
            members = self._step("members", baskets=baskets, first=first, last=last)
            occurrences = self._step("occurrences", members=shared_out(members), baskets=baskets)
            counted = self._step("pairs", occurrences=occurrences)
            self.pairs.append(level := self._add_level(counted))
            if self._goes_on(level, counted.rows, 2):
                baskets_of = partial(
                    self._render, "pair_baskets", level=level, occurrences=occurrences
                )
                tiers = [
                    (bits, baskets_of(first=low, last=high))
                    for low, high, bits in engine.rows(self._render("cover_sizes", level=level))
                ]
                if tiers:
                    self._climb(level, 2, tiers)
            engine.discard(members, occurrences)
        engine.discard(table)

    def _climb(self, level: Sql, length: int, tiers: list[tuple[int, Sql]]) -> None:
        """Go up from a level until no candidate is frequent.

        Each tier is a length of cover, and a query for the baskets of the itemsets that fit it.
        """
        engine, bits = self.tree.engine, tiers[-1][0]
        if in_blocks := bits > self.plan.block_bits:
            tiers = [(min(each, self.plan.block_bits), query) for each, query in tiers]
        spent = self._step("covers", level=level, tiers=tiers, in_blocks=in_blocks)
        covers = Sql(spent)
        while True:
            length += 1
            engine.stage(f"Counting itemsets of {length} items ({self.tree.nodes:,} found)")
            pairs = render("mine/tree", levels=self.pairs) if self.pairs and length == 3 else None
            candidates = self._render(
                "candidates", level=level, covers=covers, pairs=pairs, in_blocks=in_blocks
            )
            counted = self._step(
                "block_support" if in_blocks else "support", candidates=candidates, length=length
            )
            parents, covers = covers, self._numbered(counted)
            heavy = not in_blocks and counted.rows * bits > KEPT_COVER_BITS
            level = self._add_level(counted, copy=heavy)
            goes_on = self._goes_on(level, counted.rows, length)
            if goes_on and in_blocks:
                counted = self._step("block_covers", level=level, covers=parents)
                covers = Sql(counted)
            engine.discard(*{spent, spent if goes_on else counted} - {*self.tree.tables})
            if not goes_on:
                return
            spent = counted

    def _goes_on(self, level: Sql, rows: int, length: int) -> bool:
        if rows < 2 or length == self.tree.max_length:
            return False
        most = self.max_nodes * CANDIDATES_PER_NODE
        # No node has more siblings than there are items.
        could_be = rows * min(rows, self.tree.items.rows) // 2
        count = partial(self._render, "candidate_count", level=level)
        if could_be > most and self.tree.engine.value(count()) > most:
            self._give_up()
        return True

    @cached_property
    def _first_rowid(self) -> int:
        """Zero, except inside a transaction."""
        return int(self.tree.engine.value(f"select min(rowid) from {self.tree.items}"))

    def _numbered(self, counted: Table) -> Sql:
        offset = self.tree.nodes + 1 - self._first_rowid
        return Sql(f"({self._render('numbered', level=counted, id_offset=offset)})")

    def _batches(self, baskets: Table) -> Iterator[tuple[int, int]]:
        """Ranges of first items. The commonest come first, as the rest prune by their pairs."""
        engine, last = self.tree.engine, self.tree.items.rows
        longest, pairs = engine.row(
            f"select max(len(ranks)), sum(len(ranks) * (len(ranks) + {LINE_WEIGHT})) from {baskets}"
        )
        if (longest or 0) > MAX_BASKET_LENGTH:
            raise LimitError(
                f"One basket holds {longest:,} frequent items, and the limit is "
                f"{MAX_BASKET_LENGTH:,}. Check --tid, or leave that basket out with --where."
            )
        if (pairs or 0) > self.plan.batch_pairs:
            held = 0
            by_item = self._render("pairs_by_item", baskets=baskets, line_weight=LINE_WEIGHT)
            for rank, item_pairs in engine.rows(by_item):
                if held and held + item_pairs > self.plan.batch_pairs:
                    yield rank + 1, last
                    last, held = rank, 0
                held += item_pairs
        yield 1, last

    def _add_level(self, counted: Table, copy: bool = False) -> Sql:
        """Add rows to the tree. A `copy` leaves their covers behind, so that they can be freed."""
        level, table = self._numbered(counted), counted
        if copy:
            level = Sql(table := self.tree.engine.step("mine/tree", levels=[level]))
        self.tree.levels.append(level)
        self.tree.tables.append(table)
        self.tree.nodes += counted.rows
        self.after_level(self.tree)
        if self.tree.nodes > self.max_nodes:
            self._give_up()
        return level

    def _give_up(self) -> None:
        at_least = self.tree.spectrum().total()
        self.tree.discard()
        raise SearchTooLargeError(at_least, self.max_nodes)

    def _step(self, template: str, **values: object) -> Table:
        return self.tree.engine.scratch(template, self._render(template, **values))

    def _render(self, template: str, **values: object) -> Sql:
        stride = self.tree.items.rows + 1
        return render(
            f"mine/{template}",
            items=self.tree.items,
            min_count=self.min_count,
            # A pair is one number: first item * stride + second item.
            stride=stride,
            key_type=Sql("integer" if stride**2 < 2**31 else "bigint"),
            **values,
        )
