"""Apriori's loop: from a level with covers up to the last one, within a limit on the work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from basketry.engine.errors import LimitError
from basketry.engine.templates import Sql, Table, render
from basketry.mining.plan import BLOCKS_PER_PIECE, Plan
from basketry.mining.tree import Tree

# Nodes are itemsets with their perfect extensions folded away: the true measure of a search.
MAX_NODES = 50_000_000
# Most candidates fail, and cost far less than a node.
CANDIDATES_PER_NODE = 40
# What a candidate takes in memory beside its cover.
CANDIDATE_BYTES = 64
# A search of up to this size is simply finished. A larger one is looked at each time it doubles.
NODES_BEFORE_CHECKS = 1_000_000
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


@dataclass(frozen=True)
class Guard:
    """When a search stops early, and with which error."""

    max_nodes: int = MAX_NODES
    candidates_per_node: int = CANDIDATES_PER_NODE
    # Makes the error for a search past either limit. The default first counts what was found.
    refusal: Callable[[Tree], LimitError] | None = None
    # Shown the tree now and then once it is large. It may raise.
    check: Callable[[Tree], None] = lambda tree: None

    @property
    def max_candidates(self) -> int:
        return self.max_nodes * self.candidates_per_node

    def refuse(self, tree: Tree) -> LimitError:
        if self.refusal:
            return self.refusal(tree)
        return SearchTooLargeError(tree.spectrum().total(), self.max_nodes)


@dataclass(frozen=True)
class Level:
    """The nodes of one length, as bracketed queries on a scratch table."""

    nodes: Sql
    length: int
    size: int


@dataclass
class Levels:
    tree: Tree
    plan: Plan
    min_count: int
    guard: Guard
    # The frequent pairs so far, by which triples are pruned.
    pairs: list[Sql] = field(default_factory=list)
    next_check: int = NODES_BEFORE_CHECKS

    def add_pairs(self, counted: Table) -> Level:
        self.pairs.append(nodes := self._add(counted, self._numbered(counted)))
        return Level(nodes, 2, counted.rows)

    def goes_on(self, level: Level) -> bool:
        if level.size < 2 or level.length == self.tree.max_length:
            return False
        if self._exceeds(level, self.guard.max_candidates):
            raise self.guard.refuse(self.tree)
        return True

    def climb(self, level: Level, first_covers: Table, bits: int, in_blocks: bool) -> None:
        """Go up until no candidate is frequent. No cover is longer than `bits`."""
        engine, tree = self.tree.engine, self.tree
        spent, covers, may_loop = first_covers, Sql(first_covers), False
        while True:
            engine.stage(f"Counting itemsets of {level.length + 1} items ({tree.nodes:,} found)")
            parents = covers
            if may_loop and not self._exceeds(level, self._loop_bytes, (covers, bits)):
                counted = self._loop(level, covers)
                covers = Sql(f"(select * exclude (is_paused) from {counted} where is_paused)")
                length, size = engine.row(f"select max(length), count(*) from {covers}")
                nodes = self._add(counted, Sql(counted), copy=size * bits > KEPT_COVER_BITS)
                level = Level(Sql(f"(from {nodes} where length = {length or 0})"), length, size)
            else:
                prune = self.pairs and level.length == 2
                pairs = render("mine/tree", levels=self.pairs) if prune else None
                counted = engine.scratch(
                    "support", self._support(level.nodes, covers, pairs, in_blocks)
                )
                covers = self._numbered(counted)
                heavy = not in_blocks and counted.rows * bits > KEPT_COVER_BITS
                level = Level(self._add(counted, covers, heavy), level.length + 1, counted.rows)
            goes_on = self.goes_on(level)
            if goes_on and in_blocks:
                counted = self._block_covers(level.nodes, parents)
                covers = Sql(counted)
            engine.discard(*{spent, spent if goes_on else counted} - {*tree.tables})
            if not goes_on:
                return
            spent, may_loop = counted, not in_blocks

    def step(self, template: str, **values: object) -> Table:
        return self.tree.engine.scratch(template, self.render(template, **values))

    def render(self, template: str, **values: object) -> Sql:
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

    def _support(self, nodes: Sql, covers: Sql, pairs: Sql | None, in_blocks: bool) -> Sql:
        candidates = self.render(
            "candidates", level=nodes, covers=covers, pairs=pairs, in_blocks=in_blocks
        )
        return self.render("block_support" if in_blocks else "support", candidates=candidates)

    def _loop(self, level: Level, covers: Sql) -> Table:
        """As many levels as are light, in one statement, which saves planning each."""
        shorter = f" and length < {self.tree.max_length}" if self.tree.max_length else ""
        last = Sql(f"(from levels where not is_paused{shorter})")
        return self.step(
            "levels",
            start=covers,
            length=level.length,
            support=self._support(last, last, None, in_blocks=False),
            work=self._candidate_count(Sql("counted"), in_bytes=True),
            most_bytes=self._loop_bytes,
            most_nodes=min(self.guard.max_nodes, self.next_check),
        )

    @property
    def _loop_bytes(self) -> int:
        """A level whose candidates take more gets a statement of its own, and fewer copies."""
        return min(self.plan.batch_bytes // 2, self.guard.max_candidates * CANDIDATE_BYTES)

    def _exceeds(self, level: Level, most: int, covers: tuple[Sql, int] | None = None) -> bool:
        """Whether a level leads to more candidates than `most` or, given covers, more bytes."""
        rows, each = (covers[0], covers[1] // 8 + CANDIDATE_BYTES) if covers else (level.nodes, 1)
        # No node has more siblings than there are items.
        if level.size * min(level.size, self.tree.items.rows) // 2 * each <= most:
            return False
        return bool(self.tree.engine.value(self._candidate_count(rows, bool(covers))) > most)

    def _candidate_count(self, level: Sql, in_bytes: bool) -> Sql:
        return self.render("candidate_count", level=level, in_bytes=in_bytes, each=CANDIDATE_BYTES)

    def _block_covers(self, nodes: Sql, parents: Sql) -> Table:
        """Two joins that spill at once can exhaust the memory, so these go a piece at a time."""
        edges = pairwise(piece * BLOCKS_PER_PIECE for piece in range(self.plan.pieces + 1))
        parts = (f"(from {parents} where block >= {low} and block < {high})" for low, high in edges)
        queries = (self.render("block_covers", level=nodes, covers=Sql(part)) for part in parts)
        return self.tree.engine.gather("block_covers", queries)

    @cached_property
    def _first_rowid(self) -> int:
        """Zero, except inside a transaction."""
        return int(self.tree.engine.value(f"select min(rowid) from {self.tree.items}"))

    def _numbered(self, counted: Table) -> Sql:
        offset = self.tree.nodes + 1 - self._first_rowid
        return Sql(f"({self.render('numbered', level=counted, id_offset=offset)})")

    def _add(self, table: Table, nodes: Sql, copy: bool = False) -> Sql:
        """Add a table's nodes to the tree. A `copy` leaves their covers behind, to be freed."""
        tree = self.tree
        if copy:
            nodes = Sql(table := tree.engine.step("mine/tree", levels=[nodes]))
        tree.levels.append(nodes)
        tree.tables.append(table)
        tree.nodes += table.rows
        if tree.nodes > self.guard.max_nodes:
            raise self.guard.refuse(tree)
        if tree.nodes > self.next_check:
            self.guard.check(tree)
            self.next_check = 2 * tree.nodes
        return nodes
