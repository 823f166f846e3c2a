"""Apriori, level by level. The statements in sql/mine do the work; this decides which is next."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from basketry.engine.errors import LimitError
from basketry.engine.pieces import cut
from basketry.engine.session import Engine
from basketry.engine.templates import Sql, Table, render
from basketry.inputs.lines import Lines
from basketry.mining.plan import Plan, choose_plan, ranges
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
        plan = plan or choose_plan(engine, items, lines)
        apriori = _Apriori(tree, plan, min_count, max_nodes, after_level)
        if plan.dense:
            apriori.from_item_covers(lines)
        elif plan.pieces > 1:
            apriori.from_pairs_in_pieces(lines)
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
        pieces = cut(lines.table, self.plan.pieces)
        occurrences = [self._render("item_baskets", lines=piece) for piece in pieces]
        if len(pieces) == 1:
            self._climb(self.tree.levels[0], 1, [(lines.baskets, occurrences[0])])
        else:
            self._climb_in_pieces(self.tree.levels[0], 1, occurrences)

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

    def from_pairs_in_pieces(self, lines: Lines) -> None:
        """One pass over the pieces counts the pairs, and another makes their covers."""
        engine, plan = self.tree.engine, self.plan
        engine.stage("Counting pairs")
        pieces = [self._step("baskets", lines=piece) for piece in cut(lines.table, plan.pieces)]
        for piece in pieces:
            self._weigh(piece)
        pairs = " union all ".join(
            f"({self._render('basket_pairs', baskets=shared_out(piece))})" for piece in pieces
        )
        counted = self._step("pairs", occurrences=Sql(f"({pairs})"))
        self.pairs.append(level := self._add_level(counted))
        if self._goes_on(level, counted.rows, 2):
            sizes = self._render(
                "covers_by_item", level=level, pieces=plan.pieces, bits=plan.block_bits
            )
            for first, last in ranges(engine.rows(sizes), plan.batch_bytes):
                self._climb_in_pieces(level, 2, self._pair_baskets(level, pieces, first, last))
        engine.discard(*pieces)

    def _pair_baskets(
        self, level: Sql, pieces: list[Table], first: int, last: int
    ) -> Iterator[Sql]:
        """A query for each piece, which holds until the next is asked for."""
        for piece in pieces:
            baskets = shared_out(piece, "rowid as basket_id, ranks")
            members = self._step("members", baskets=baskets, first=first, last=last)
            pairs = self._render("occurrences", members=shared_out(members), baskets=baskets)
            yield self._render(
                "pair_baskets", level=level, occurrences=Sql(f"({pairs})"), first=first, last=last
            )
            self.tree.engine.discard(members)

    def _climb_in_pieces(self, level: Sql, length: int, pieces: Iterable[Sql]) -> None:
        """Go up from a level, given a query for its itemsets' baskets in each piece."""
        bits = self.plan.block_bits
        covers = partial(
            self._render, "covers", level=level, in_blocks=True, pieces=self.plan.pieces
        )
        blocks = (covers(tiers=[(bits, query)], piece=piece) for piece, query in enumerate(pieces))
        self._ascend(level, length, self.tree.engine.gather("covers", blocks), bits, in_blocks=True)

    def _climb(self, level: Sql, length: int, tiers: list[tuple[int, Sql]]) -> None:
        """Make a level's covers, and go up from it.

        Each tier is a length of cover, and a query for the baskets of the itemsets that fit it.
        """
        bits = tiers[-1][0]
        if in_blocks := bits > self.plan.block_bits:
            tiers = [(min(each, self.plan.block_bits), query) for each, query in tiers]
        covers = self._step(
            "covers", level=level, tiers=tiers, in_blocks=in_blocks, pieces=1, piece=0
        )
        self._ascend(level, length, covers, bits, in_blocks)

    def _ascend(self, level: Sql, length: int, spent: Table, bits: int, in_blocks: bool) -> None:
        """Go up from a level, whose covers are in `spent`, until no candidate is frequent."""
        engine, covers = self.tree.engine, Sql(spent)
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
                counted = self._block_covers(level, parents)
                covers = Sql(counted)
            engine.discard(*{spent, spent if goes_on else counted} - {*self.tree.tables})
            if not goes_on:
                return
            spent = counted

    def _block_covers(self, level: Sql, parents: Sql) -> Table:
        """Two joins that spill at once can exhaust the memory, so these go a piece at a time."""
        pieces = self.plan.pieces
        parts = [Sql(f"(from {parents} where block % {pieces} = {each})") for each in range(pieces)]
        queries = (
            self._render("block_covers", level=level, covers=part)
            for part in (parts if pieces > 1 else [parents])
        )
        return self.tree.engine.gather("block_covers", queries)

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
        if self._weigh(baskets) <= self.plan.batch_pairs:
            return iter([(1, self.tree.items.rows)])
        by_item = self._render("pairs_by_item", baskets=baskets, line_weight=LINE_WEIGHT)
        return ranges(self.tree.engine.rows(by_item), self.plan.batch_pairs)

    def _weigh(self, baskets: Table) -> int:
        """What some baskets take in memory, counted in pairs. Too long a basket is refused."""
        longest, pairs = self.tree.engine.row(
            f"select max(len(ranks)), sum(len(ranks) * (len(ranks) + {LINE_WEIGHT})) from {baskets}"
        )
        if (longest or 0) > MAX_BASKET_LENGTH:
            raise LimitError(
                f"One basket holds {longest:,} frequent items, and the limit is "
                f"{MAX_BASKET_LENGTH:,}. Check --tid, or leave that basket out with --where."
            )
        return pairs or 0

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
