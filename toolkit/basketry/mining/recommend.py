"""The command `recommend`: what to add to a basket."""

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import UsageError, did_you_mean
from basketry.engine.templates import Sql, identifier, literal_rows, render
from basketry.inputs.reading import Reading
from basketry.inputs.sources import locate, read
from basketry.mining.selection import Selection

# A suggestion shows these of its rule, and any other measure that it was chosen by.
SHOWN = ("antecedent", "consequent", "count", "confidence", "lift")


def recommend(
    catalog: Catalog,
    rules: Entry,
    chosen: Selection,
    sort: str,
    top: int,
    items: list[str],
    baskets: object,
    reading: Reading,
) -> Sql:
    """A query for the suggestions to one basket of `items`, or to each of `baskets`."""
    engine = catalog.engine
    if bool(items) == (baskets is not None):
        raise UsageError("Give the items of one basket, or a source of many with --baskets.")
    if items and reading != Reading():
        raise UsageError("Options for reading a source need one. Give it with --baskets.")
    table = engine.scratch("rules", f"from {chosen.rows(rules)}")
    known = render("rules/known_items", rules=table)
    if items:
        lines = engine.scratch(
            "basket",
            literal_rows({"tid": "integer", "item": "varchar"}, [(1, item) for item in set(items)]),
        )
        in_rules = {text for (text,) in engine.rows(f"select item::varchar from ({known})")}
        for item in items:
            if item not in in_rules:
                engine.warn(f"{item!r} is in no rule.{did_you_mean(item, in_rules)}")
    else:
        lines = read(catalog, locate(catalog, baskets, reading)).table
    engine.stage("Matching rules")
    suggestions = engine.step(
        "rules/recommend",
        rules=table,
        known=known,
        lines=lines,
        ordering=chosen.ordering,
        measure=None if sort in SHOWN else identifier(sort),
        top=top,
    )
    if not suggestions.rows:
        engine.warn("No rule suggests anything. A lower --min-confidence gives more rules.")
    return Sql(
        f"select * {'exclude (tid)' * bool(items)} from {suggestions} order by tid asc, rank asc"
    )
