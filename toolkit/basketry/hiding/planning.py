"""Choosing the lines to delete. Nothing is deleted here: SQL checks each plan on what it leaves."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from basketry.engine.errors import HidingError
from basketry.engine.session import Engine
from basketry.engine.templates import Table
from basketry.hiding.decoys import choose_decoys
from basketry.hiding.methods import DEFAULT_METHOD, load_method
from basketry.hiding.patterns import Pattern
from basketry.hiding.problem import Tuning
from basketry.hiding.request import Request
from basketry.hiding.secrecy import Seed
from basketry.hiding.setup import Setup, Target
from basketry.hiding.survey import Survey
from basketry.hiding.visibility import Sighting, look_for
from basketry.inputs.lines import Lines


@dataclass
class Plan:
    method: str
    original: Survey
    release: Survey
    deletions: Table
    before: dict[Pattern, Sighting]
    after: dict[Pattern, Sighting]
    # The patterns that were minable at some point, and those among them that had to be treated.
    seen: set[Pattern] = field(default_factory=set)
    treated: set[Pattern] = field(default_factory=set)
    decoys: list[Pattern] = field(default_factory=list)
    fewest_deletions: int | None = None


def survey(engine: Engine, lines: Lines, request: Request, with_band: bool) -> Survey:
    band = request.band(request.at.frequent.min_count(lines.baskets)) if with_band else 0
    return Survey(engine, lines, request.at, band)


def make_plan(
    original: Survey,
    patterns: list[Pattern],
    request: Request,
    method: str,
    seed: Seed,
    with_band: bool = True,
) -> Plan:
    """Treat what is visible until nothing is.

    One round is usually enough. More follow when emptied baskets lower a relative threshold, or
    when a deletion from an antecedent raises a rule's confidence again. `with_band` has the
    release mined below the threshold too, as the exposure checks need.
    """
    engine = original.engine
    before = look_for(original, patterns, request.at)
    nothing = engine.scratch("plan", f"from {original.lines.table} where false")
    plan = Plan(method, original, original, nothing, before, before)
    widest = request.margin.widest(original.min_count)
    tuning = Tuning(seed.draw("method", 2**32), request.window, request.disclosure)
    treats_a_share = request.disclosure is not None and method in ("iga", "swa")

    def target(pattern: Pattern, seen: Sighting) -> Target:
        by_confidence = request.by_confidence and pattern.antecedent
        top = seen.visible_from if by_confidence else seen.min_count
        margin = seed.draw(repr(sorted(pattern.items)), widest + 1)
        victims = frozenset(pattern.consequent) if by_confidence else pattern.items
        return Target(pattern.items, victims, seen.count, max(0, top - 1 - margin))

    while visible := [each for each in patterns if plan.after[each].is_visible]:
        is_first = not plan.seen
        if treats_a_share and not is_first:
            raise HidingError(
                f"With this --disclosure, {method} leaves {visible[0]} minable. Nothing was "
                "changed. Lower it, or leave it out."
            )
        plan.seen |= set(visible)
        visible = _minimal(visible, request.by_confidence)
        plan.treated |= set(visible)
        targets = [target(each, plan.after[each]) for each in visible]
        protected = plan.release.protected(each.items for each in plan.seen)
        if is_first and request.decoys:
            plan.decoys = choose_decoys(original, targets, protected, request.decoys)
        if is_first and plan.decoys:
            targets += map(
                target, plan.decoys, look_for(original, plan.decoys, request.at).values()
            )
            protected = original.protected(each.items for each in [*plan.seen, *plan.decoys])
        engine.stage(f"Choosing lines to delete ({method})")
        setup = Setup(plan.release, targets, protected)
        victims = setup.lines_of(load_method(method)(setup.problem, tuning))
        if is_first and method == DEFAULT_METHOD:
            from basketry.hiding.bound import fewest_deletions

            plan.fewest_deletions = fewest_deletions(setup.problem)
        if not victims.rows and not treats_a_share:
            raise HidingError(f"{method} found no line to delete for {visible[0]}. Try another.")
        _add(plan, victims, request, with_band)
        plan.after = look_for(plan.release, patterns, request.at)
    return plan


def _add(plan: Plan, victims: Table, request: Request, with_band: bool) -> None:
    engine = plan.original.engine
    engine.stage("Checking the plan")
    plan.deletions = engine.scratch("plan", f"from {plan.deletions} union all from {victims}")
    remaining = engine.step("hide/remaining", lines=plan.release.lines.table, plan=victims)
    plan.release = survey(engine, Lines.of(engine, remaining), request, with_band)


def _minimal(patterns: Iterable[Pattern], by_confidence: bool) -> list[Pattern]:
    """Leave out each pattern that holds another which is about to be made infrequent."""
    kept: list[Pattern] = []
    infrequent: list[frozenset[str]] = []
    for pattern in sorted(patterns, key=lambda each: (len(each.items), each)):
        if not any(smaller <= pattern.items for smaller in infrequent):
            kept.append(pattern)
            if not (by_confidence and pattern.antecedent):
                infrequent.append(pattern.items)
    return kept
