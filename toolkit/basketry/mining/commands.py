"""The commands `mine`, `count` and the deriving half of `rules`."""

from dataclasses import dataclass
from fractions import Fraction

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import UsageError
from basketry.engine.session import Engine
from basketry.engine.shares import Share, Threshold, optional_number, unit_share
from basketry.inputs.lines import Lines, Source, store
from basketry.mining.itemsets import (
    Itemsets,
    find_itemsets,
    remark_on_nothing,
    row_limit,
    store_itemsets,
)
from basketry.mining.rules import find_rules, store_rules
from basketry.mining.search import search


@dataclass(frozen=True)
class RuleRequest:
    min_confidence: Fraction | None
    max_consequent: int | None
    max_rows: int

    @classmethod
    def parse(
        cls, min_confidence: Share | None, max_consequent: int | None, max_rows: int | None
    ) -> "RuleRequest":
        return cls(
            None if min_confidence is None else unit_share(min_confidence, "--min-confidence"),
            optional_number(max_consequent, "--max-consequent"),
            row_limit(max_rows),
        )


def mine(
    catalog: Catalog,
    source: Source,
    threshold: Threshold,
    max_length: int | None,
    wanted: RuleRequest,
) -> Entry:
    engine, lines = catalog.engine, source.lines
    min_count = threshold.min_count(lines.baskets)
    found = find_itemsets(engine, lines, min_count, max_length, wanted.max_rows)
    if not found.size:
        remark_on_nothing(engine, lines, min_count)
    rules = None
    if wanted.min_confidence is not None:
        rules = find_rules(
            engine, found, wanted.min_confidence, wanted.max_consequent, wanted.max_rows
        )
    engine.stage("Storing")
    with engine.transaction():
        parameters = threshold.parameters(lines.baskets) | {"max_length": max_length}
        mining = store_itemsets(catalog, store(catalog, source), found, parameters)
        if rules:
            store_rules(catalog, mining, rules)
    return mining


def count(engine: Engine, lines: Lines, threshold: Threshold, max_length: int | None) -> int:
    min_count = threshold.min_count(lines.baskets)
    total = search(engine, lines, min_count, max_length=max_length).spectrum().total()
    if not total:
        remark_on_nothing(engine, lines, min_count)
    return total


def require_mining(catalog: Catalog, name: str) -> Entry:
    catalog.require(name)
    if mining := catalog.find(name, "mining"):
        return mining
    raise UsageError(f"{name!r} has not been mined. Run `mine` on it first.")


def ensure_rules(catalog: Catalog, mining: Entry, wanted: RuleRequest) -> Entry:
    """The stored rules, derived from the stored itemsets first unless they cover the request."""
    name = mining.name
    held = catalog.find(name, "rules")
    confidence = wanted.min_confidence
    if held:
        held_confidence = Fraction(held.parameters["min_confidence"])
        held_longest, longest = held.parameters["max_consequent"], wanted.max_consequent
        long_enough = held_longest is None or (longest is not None and longest <= held_longest)
        if confidence is None and longest is None:
            if not long_enough:
                catalog.engine.warn(
                    f"These rules were derived with --max-consequent {held_longest}. "
                    "Give --min-confidence to derive those of any size."
                )
            return held
        confidence = held_confidence if confidence is None else confidence
        if confidence >= held_confidence and long_enough:
            return held
    if confidence is None:
        raise UsageError(f"{name!r} has no rules yet. Give --min-confidence, such as 50%.")
    found = Itemsets.stored(mining)
    rules = find_rules(catalog.engine, found, confidence, wanted.max_consequent, wanted.max_rows)
    return store_rules(catalog, mining, rules)
