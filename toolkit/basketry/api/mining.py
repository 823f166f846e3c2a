"""The methods that find and show itemsets and rules."""

from __future__ import annotations

from typing import Unpack

from duckdb import DuckDBPyRelation

from basketry.api.base import Base, job
from basketry.engine.shares import Share, Threshold, optional_number
from basketry.inputs.reading import Reading, ReadingOptions
from basketry.inputs.sources import locate, read
from basketry.mining import commands as mining
from basketry.mining.selection import Items, Selection
from basketry.results import Mining


class MiningMethods(Base):
    @job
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
        opened = self._open(source, reading, name, no_copy, replace)
        entry = mining.mine(self._catalog, opened, threshold, max_length, wanted)
        return Mining(self._catalog, entry)

    @job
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

    @job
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

    @job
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
