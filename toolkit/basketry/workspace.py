"""The public API: one method for each command."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar, Unpack

from duckdb import DuckDBPyRelation

from basketry import demo, stored
from basketry.engine.catalog import Catalog
from basketry.engine.connection import Database, expand_home
from basketry.engine.session import Engine, Progress, Trace
from basketry.engine.shares import Share, Threshold, optional_number
from basketry.hiding.request import (
    HidingOptions,
    Request,
    SensitiveOptions,
    take_patterns,
    take_thresholds,
)
from basketry.inputs import datasets
from basketry.inputs.derived import Derivation
from basketry.inputs.lines import store
from basketry.inputs.reading import Reading, ReadingOptions
from basketry.inputs.sources import locate, open_source, read
from basketry.mining import commands as mining
from basketry.mining.selection import Items, Selection
from basketry.results import Comparison, Dataset, Demo, Hiding, Mining, Verification

Options = ParamSpec("Options")
Returned = TypeVar("Returned")
FilePath = str | os.PathLike[str]


def _job(
    method: Callable[Concatenate[Workspace, Options], Returned],
) -> Callable[Concatenate[Workspace, Options], Returned]:
    @wraps(method)
    def in_job(self: Workspace, /, *args: Options.args, **options: Options.kwargs) -> Returned:
        with self._engine.job():
            return method(self, *args, **options)

    return in_job


class Workspace:
    """Market-basket analysis in one DuckDB database.

    `database` is a connection, which is borrowed and never closed; a path; or nothing, for memory.
    `trace` is called with each SQL statement. `progress` is called with the stage of the work and,
    if it is known, the share of the running statement that is done.
    """

    def __init__(
        self,
        database: Database = None,
        *,
        trace: Trace | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._engine = Engine(database, trace, progress)
        self.connection = self._engine.connection
        try:
            self._catalog = Catalog(self._engine)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the connection, unless it is borrowed."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @_job
    def load(
        self,
        source: object,
        *,
        name: str | None = None,
        replace: bool = False,
        **reading: Unpack[ReadingOptions],
    ) -> Dataset:
        """Store a source's distinct lines as a dataset."""
        how = Reading.parse(reading)
        opened = open_source(self._catalog, source, how, name=name, copy=True, replace=replace)
        return Dataset(self._catalog, store(self._catalog, opened))

    @_job
    def generate(
        self,
        *,
        baskets: int = 100_000,
        items: int = 1_000,
        mean_length: float = 10,
        length_spread: float | None = None,
        seed: int = 1,
        name: str = "generated",
        replace: bool = False,
    ) -> Dataset:
        """Store a synthetic dataset, with patterns planted as IBM's Quest generator does."""
        shape = {"baskets": baskets, "items": items, "mean_length": mean_length, "seed": seed}
        shape |= {} if length_spread is None else {"length_spread": length_spread}
        return Dataset(self._catalog, datasets.generate(self._catalog, name, shape, replace))

    @_job
    def mine(
        self,
        source: object,
        *,
        min_support: Share | None = None,
        min_count: int | None = None,
        min_confidence: Share | None = None,
        max_length: int | None = None,
        max_consequent: int | None = None,
        max_rows: int | None = None,
        name: str | None = None,
        no_copy: bool = False,
        replace: bool = False,
        **reading: Unpack[ReadingOptions],
    ) -> Mining:
        """Find the frequent itemsets and, given `min_confidence`, the rules."""
        threshold = Threshold.parse(min_support, min_count)
        max_length = optional_number(max_length, "--max-length")
        wanted = mining.RuleRequest.parse(min_confidence, max_consequent, max_rows)
        how, copy = Reading.parse(reading), False if no_copy else None
        opened = open_source(self._catalog, source, how, name=name, copy=copy, replace=replace)
        entry = mining.mine(self._catalog, opened, threshold, max_length, wanted)
        return Mining(self._catalog, entry)

    @_job
    def count(
        self,
        source: object,
        *,
        min_support: Share | None = None,
        min_count: int | None = None,
        max_length: int | None = None,
        **reading: Unpack[ReadingOptions],
    ) -> int:
        """The number of frequent itemsets. Nothing is listed or stored."""
        threshold = Threshold.parse(min_support, min_count)
        max_length = optional_number(max_length, "--max-length")
        lines = read(self._catalog, locate(self._catalog, source, Reading.parse(reading)))
        return mining.count(self._engine, lines, threshold, max_length)

    @_job
    def itemsets(
        self,
        name: str,
        *,
        min_support: Share | None = None,
        min_count: int | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        contains: Items | None = None,
        closed: bool = False,
        maximal: bool = False,
        sort: str = "count",
        ascending: bool = False,
        limit: int | None = None,
    ) -> DuckDBPyRelation:
        """The stored itemsets that meet every condition given, highest `sort` first."""
        entry = mining.require_mining(self._catalog, name)
        chosen = Selection(self._engine, "itemsets")
        chosen.frequent(min_support, min_count, entry)
        chosen.between("length", "length", min_length, max_length)
        chosen.contains("items", contains)
        chosen.flags(is_closed=closed, is_maximal=maximal)
        chosen.order(sort, ascending, limit)
        return chosen.of(entry)

    @_job
    def rules(
        self,
        name: str,
        *,
        min_confidence: Share | None = None,
        min_support: Share | None = None,
        min_count: int | None = None,
        max_consequent: int | None = None,
        contains: Items | None = None,
        sort: str = "lift",
        ascending: bool = False,
        limit: int | None = None,
        max_rows: int | None = None,
    ) -> DuckDBPyRelation:
        """The rules that meet every condition given, highest `sort` first.

        They are derived from the stored itemsets, and stored, unless stored rules cover them.
        """
        wanted = mining.RuleRequest.parse(min_confidence, max_consequent, max_rows)
        entry = mining.require_mining(self._catalog, name)
        chosen = Selection(self._engine, "rules")
        chosen.frequent(min_support, min_count, entry)
        chosen.confident(wanted.min_confidence)
        chosen.between("len(consequent)", "consequent", None, max_consequent)
        chosen.contains("antecedent || consequent", contains)
        chosen.order(sort, ascending, limit)
        return chosen.of(mining.ensure_rules(self._catalog, entry, wanted))

    @_job
    def hide(
        self,
        source: object,
        *,
        method: str = "price",
        out: FilePath | None = None,
        in_place: bool = False,
        dry_run: bool = False,
        name: str | None = None,
        no_copy: bool = False,
        replace: bool = False,
        **options: Unpack[HidingOptions],
    ) -> Hiding:
        """Delete lines, on a copy by default, until no sensitive pattern can be mined."""
        from basketry.hiding import job
        from basketry.hiding.methods import method_name

        rest, method = dict(options), method_name(method)
        patterns, request = take_patterns(rest), Request.take(rest)
        request.check_fits(method)
        inputs = (source, options.get("sensitive"))
        to = job.Destination(stored.destination(self._catalog, out, inputs), in_place, dry_run)
        derivation = Derivation.open(
            self._catalog,
            "hide",
            source,
            Reading.parse(rest),
            name=name,
            suffix="_hidden",
            copy=not no_copy,
            replace=replace,
        )
        done = job.hide(derivation, patterns, request, method, to)
        unstored = done.tables.items() if dry_run else ()
        kept = {view: self._engine.keep(f"from {table}") for view, table in unstored}
        return Hiding(self._catalog, done.entry, kept)

    @_job
    def compare(
        self,
        source: object,
        *,
        methods: str | Iterable[str] | None = None,
        random: int | str | Iterable[int] | None = None,
        out: FilePath | None = None,
        **options: Unpack[HidingOptions],
    ) -> Comparison:
        """Plan one hiding job by several methods, and measure each. Nothing is stored."""
        from basketry.hiding.compare import Contest, compare

        rest = dict(options)
        contest = Contest.take(methods, random, rest)
        path = stored.figure_destination(self._catalog, out, (source, options.get("sensitive")))
        located = locate(self._catalog, source, Reading.parse(rest))
        patterns, rows = compare(self._catalog, read(self._catalog, located), contest)
        title = f"Hiding methods on {located.name or 'the data'}"
        compared = Comparison(title, list(map(str, patterns)), self._engine.keep(rows))
        if path:
            compared.save(path)
        return compared

    @_job
    def verify(
        self, source: object, *, original: object = None, **options: Unpack[SensitiveOptions]
    ) -> Verification:
        """Check whether any sensitive pattern can be mined from a source."""
        from basketry.hiding.verify import verify

        rest = dict(options)
        patterns, at = take_patterns(rest), take_thresholds(rest)
        visible, rows = verify(self._catalog, source, original, patterns, at, Reading.parse(rest))
        return Verification(list(map(str, visible)), self._engine.keep(rows))

    @_job
    def undo(self, name: str) -> int:
        """Put back the rows that `hide` deleted in place, and return their number."""
        from basketry.hiding.in_place import undo

        return undo(self._catalog, name)

    @_job
    def export(self, name: str, file: FilePath) -> Path:
        """Write a dataset or a view to a file, in the format that its extension names."""
        path = expand_home(file)
        stored.export(self._catalog, name, path)
        return path

    def sql(self, query: str) -> DuckDBPyRelation | None:
        """Run SQL. A query gives a relation; another statement gives None."""
        return stored.sql(self._engine, query)

    def list(self) -> DuckDBPyRelation:
        """Everything that is stored."""
        return self._engine.relation(self._catalog.listing())

    @_job
    def drop(self, name: str) -> None:
        """Remove all that is stored under a name. A user's own table is never touched."""
        stored.drop(self._catalog, name)

    def demo(self, *, replace: bool = False) -> Demo:
        """Tell the whole story on a small generated shop, under the name `demo`."""
        with self._engine.job():
            datasets.demo_shop(self._catalog, demo.NAME, replace)
            return demo.run_demo(self, replace)
