"""The methods that Farea and Karci compare and the two halves of Hybrid, by their `--method` names.

docs/hiding-methods.md gives the terms, and how we read the paper where it is brief.
"""

from collections.abc import Callable

from basketry.hiding.problem import Deletions, Problem, Tuning
from basketry.hiding.published.bba import bba
from basketry.hiding.published.heuristics import alg2b, iga, swa
from basketry.hiding.published.maxmin import maxmin1, maxmin2
from basketry.hiding.published.ratios import aggregate, disaggregate, hybrid

METHODS: dict[str, Callable[[Problem, Tuning], Deletions]] = {
    "alg2b": alg2b,
    "iga": iga,
    "swa": swa,
    "aggregate": aggregate,
    "disaggregate": disaggregate,
    "hybrid": hybrid,
    "bba": bba,
    "maxmin1": maxmin1,
    "maxmin2": maxmin2,
}
