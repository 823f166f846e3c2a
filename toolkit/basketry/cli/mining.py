"""The commands that find and show itemsets and rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from basketry.cli import options as o
from basketry.cli.app import command

if TYPE_CHECKING:
    from basketry.cli.printing import Printer
    from basketry.results import Mining
    from basketry.workspace import Workspace

ITEMSET_COLUMNS = ("items", "length", "count", "support")
RULE_COLUMNS = ("antecedent", "consequent", "count", "support", "confidence", "lift")
CONTAINS = o.option("contains", "A,B", "Only those that hold all these items.")


def show_mining(
    workspace: Workspace, printer: Printer, found: Mining, max_consequent: int | None = None
) -> None:
    printer.say(f"{found}.")
    if found.rule_count is None:
        printer.relation(workspace.itemsets(found.name), ITEMSET_COLUMNS, total=found.itemset_count)
    else:
        rules = workspace.rules(found.name, max_consequent=max_consequent)
        printer.relation(rules, RULE_COLUMNS, total=found.rule_count)


def _with_sort(columns: tuple[str, ...], options: dict[str, Any]) -> list[str]:
    return [*columns, options.get("sort", columns[0]).strip().lower().replace("-", "_")]


@command(
    o.SOURCE,
    *o.THRESHOLD,
    o.MIN_CONFIDENCE,
    o.MAX_LENGTH,
    o.MAX_CONSEQUENT,
    *o.READING,
    *o.NAMING,
    o.NO_COPY,
    o.MAX_ROWS,
    example="basketry mine data/shop.csv --min-support 1% --min-confidence 50%",
)
def mine(workspace: Workspace, printer: Printer, options: dict[str, Any]) -> None:
    """Find frequent itemsets and, given a confidence, rules.

    They are stored as the views basketry.NAME_itemsets and basketry.NAME_rules.
    """
    show_mining(workspace, printer, workspace.mine(**options), options.get("max_consequent"))


@command(
    o.STORED_NAME,
    *o.THRESHOLD,
    o.option("min-length", "N", "The fewest items in an itemset.", int),
    o.MAX_LENGTH,
    CONTAINS,
    o.flag("closed", "Only itemsets with no superset of the same count."),
    o.flag("maximal", "Only itemsets with no frequent superset."),
    o.option("sort", "COLUMN", "Sort by this, highest first (default count)."),
    o.ASCENDING,
    o.LIMIT,
    example="basketry itemsets shop --min-length 2 --contains beer",
    stores=False,
)
def itemsets(workspace: Workspace, printer: Printer, options: dict[str, Any]) -> None:
    """Filter, sort and print stored itemsets."""
    chosen = workspace.itemsets(**options)
    printer.relation(chosen, _with_sort(ITEMSET_COLUMNS, options), options.get("limit"))


@command(
    o.STORED_NAME,
    o.MIN_CONFIDENCE,
    *o.THRESHOLD,
    o.MAX_CONSEQUENT,
    CONTAINS,
    o.option("sort", "MEASURE", "Sort by this, highest first (default lift)."),
    o.ASCENDING,
    o.LIMIT,
    o.MAX_ROWS,
    example="basketry rules shop --min-confidence 30% --sort leverage --limit 10",
    stores=False,
)
def rules(workspace: Workspace, printer: Printer, options: dict[str, Any]) -> None:
    """Filter, sort and print rules.

    A lower confidence than the stored one derives them from the itemsets, without mining again.
    """
    chosen = workspace.rules(**options)
    printer.relation(chosen, _with_sort(RULE_COLUMNS, options), options.get("limit"))


@command(
    o.SOURCE,
    *o.THRESHOLD,
    o.MAX_LENGTH,
    *o.READING,
    example="basketry count data/shop.csv --min-count 2",
    stores=False,
)
def count(workspace: Workspace, printer: Printer, options: dict[str, Any]) -> None:
    """Count the frequent itemsets without listing them."""
    printer.rows(["itemsets"], [[workspace.count(**options)]])
