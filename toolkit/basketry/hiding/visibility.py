"""Whether a sensitive pattern can be mined from some lines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from basketry.engine.shares import Threshold
from basketry.engine.templates import Sql, literal_rows, render
from basketry.hiding.patterns import Pattern
from basketry.mining.counting import NamedItems


@dataclass(frozen=True)
class Thresholds:
    """What the partner is assumed to mine with."""

    frequent: Threshold
    confidence: Fraction | None


@dataclass(frozen=True)
class Sighting:
    """One pattern in one set of lines."""

    count: int
    # None for an itemset.
    antecedent_count: int | None
    min_count: int
    # The least count at which it would be mined, given its antecedent's count.
    visible_from: int

    @property
    def is_visible(self) -> bool:
        return self.count >= self.visible_from

    @property
    def confidence(self) -> float | None:
        return self.count / self.antecedent_count if self.antecedent_count else None


def look_for(data: NamedItems, patterns: list[Pattern], at: Thresholds) -> dict[Pattern, Sighting]:
    """Count each pattern. The threshold follows the N of these very lines."""
    min_count = at.frequent.min_count(data.lines.baskets)
    counts = data.count([side for each in patterns for side in (each.items, each.antecedent)])
    sightings = {}
    for pattern, count, left in zip(patterns, counts[::2], counts[1::2], strict=True):
        visible_from = max(min_count, math.ceil((at.confidence or 0) * left))
        sightings[pattern] = Sighting(
            count, left if pattern.antecedent else None, min_count, visible_from
        )
    return sightings


def pattern_rows(
    data: NamedItems, facts: Mapping[Pattern, tuple[object, ...]], columns: dict[str, str]
) -> Sql:
    """A query with a row for each pattern: its items in the data's type, then the given columns."""
    sides = [
        side
        for each in facts
        for side in (each.items, each.antecedent, each.consequent if each.antecedent else ())
    ]
    rows = [(place, str(pattern), *row) for place, (pattern, row) in enumerate(facts.items())]
    table = literal_rows({"id": "integer", "pattern": "varchar"} | columns, rows)
    return render("hide/sensitive", sides=data.lists(sides), facts=Sql(f"({table})"))
