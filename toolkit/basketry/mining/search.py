"""Apriori, level by level. The statements in sql/mine do the work; this decides which is next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from basketry.engine.errors import LimitError
from basketry.engine.session import Engine, Row
from basketry.engine.templates import Sql, Table, render
from basketry.inputs.lines import Lines
from basketry.mining.plan import Plan, choose_plan
from basketry.mining.spectrum import Spectrum

# Nodes are itemsets with their perfect extensions folded away: the true measure of a search.
MAX_NODES = 50_000_000
# Most candidates fail, and cost far less than a node.
CANDIDATES_PER_NODE = 40
MAX_BASKET_LENGTH = 10_000
# What a line takes in memory, counted in pairs.
LINE_WEIGHT = 8


class SearchTooLargeError(LimitError):
    """The search went past its limit. `at_least` itemsets had been found by then."""

    def __init__(self, at_least: int, max_nodes: int) -> None:
        super().__init__(
            f"There are at least {at_least:,} frequent itemsets, and counting them all would take "
            f"more than {max_nodes:,} search nodes. Raise the minimum support, or set --max-length."
        )
        self.at_least = at_least


@dataclass
class Tree:
    """The frequent itemsets of some lines, with perfect extensions folded."""

    engine: Engine
    items: Table
    max_length: int | None
    levels: list[Table] = field(default_factory=list)

    @property
    def nodes(self) -> int:
        return sum(level.rows for level in self.levels)

    def spectrum(self, by_count: bool = False) -> Spectrum:
        query = render("mine/spectrum", tree=self.query(), by_count=by_count)
        return Spectrum(self.engine.rows(query), self.max_length)

    def discard(self) -> None:
        self.engine.discard(self.items, *self.levels)

    def query(self) -> Sql:
        return render("mine/tree", levels=self.levels)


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
    items = engine.step("mine/items", lines=lines.table, min_count=min_count)
    tree = Tree(engine, items, max_length, [engine.step("mine/single_items", items=items)])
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
    pairs: list[Table] = field(default_factory=list)

    def from_item_covers(self, lines: Lines) -> None:
        occurrences = self._render("item_baskets", lines=lines.table)
        self._climb(self.tree.levels[0], 1, occurrences, [(0, 0, lines.baskets)])

    def from_pairs(self, lines: Lines) -> None:
        engine = self.tree.engine
        engine.stage("Counting pairs")
        baskets = self._step("baskets", lines=lines.table)
        for first, last in self._batches(baskets):
            members = self._step("members", baskets=baskets, first=first, last=last)
            occurrences = self._render("occurrences", members=members, baskets=baskets)
            counted = self._step("pairs", occurrences=occurrences)
            self.pairs.append(level := self._add_level(self._numbered(counted)))
            sizes = engine.rows(self._render("cover_sizes", first=first, last=last))
            occurrences = self._render("pair_baskets", level=level, occurrences=occurrences)
            self._climb(level, 2, occurrences, sizes)
            engine.discard(members, counted)
        engine.discard(baskets)

    def _climb(self, level: Table, length: int, occurrences: Sql, sizes: list[Row]) -> None:
        """Go up from a level, given its itemsets' baskets, until no candidate is frequent."""
        engine = self.tree.engine
        if not self._goes_on(level, length):
            return
        if in_blocks := sizes[-1][2] > self.plan.block_bits:
            sizes = [(sizes[0][0], sizes[-1][1], self.plan.block_bits)]
        held = self._step(
            "covers", level=level, occurrences=occurrences, sizes=sizes, in_blocks=in_blocks
        )
        covers = Sql(f"from {held}")
        while True:
            length += 1
            engine.stage(f"Counting itemsets of {length} items ({self.tree.nodes:,} found)")
            pairs = render("mine/tree", levels=self.pairs) if self.pairs and length == 3 else None
            candidates = self._render("candidates", covers=covers, pairs=pairs, in_blocks=in_blocks)
            counted = self._step("block_support" if in_blocks else "support", candidates=candidates)
            parents, held, covers = held, counted, self._numbered(counted)
            level = self._add_level(covers)
            if not self._goes_on(level, length):
                engine.discard(parents, counted)
                return
            if in_blocks:
                held = self._step("block_covers", level=Sql(f"({covers})"), covers=parents)
                covers = Sql(f"from {held}")
                engine.discard(counted)
            engine.discard(parents)

    def _goes_on(self, level: Table, length: int) -> bool:
        if level.rows < 2 or length == self.tree.max_length:
            return False
        most = self.max_nodes * CANDIDATES_PER_NODE
        count = self._render("candidate_count", level=level)
        if level.rows**2 // 2 > most and self.tree.engine.value(count) > most:
            self._give_up()
        return True

    def _numbered(self, counted: Table) -> Sql:
        return self._render("numbered", level=counted, last_id=self.tree.nodes)

    def _batches(self, baskets: Table) -> Iterator[tuple[int, int]]:
        """Ranges of first items. The commonest come first, as the rest prune by their pairs."""
        engine, last = self.tree.engine, self.tree.items.rows
        longest, pairs = engine.row(
            f"select max(len(ranks)), sum(len(ranks) * (len(ranks) + {LINE_WEIGHT})) "
            f"from {baskets}"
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

    def _add_level(self, nodes: Sql) -> Table:
        level = self.tree.engine.step("mine/tree", levels=[Sql(f"({nodes})")])
        self.tree.levels.append(level)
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
