"""Losing lines at random, in SQL."""

import math
from fractions import Fraction

from basketry.engine.catalog import Entry
from basketry.engine.errors import InputError
from basketry.engine.shares import percent
from basketry.engine.templates import Sql, Table, render
from basketry.inputs.derived import Derivation
from basketry.inputs.lines import Lines
from basketry.noise.formulas import lines_kept

COIN_SIDES = 2**64


def coins(lines: Lines, seed: int) -> Sql:
    return Sql(f"({render('noise/coins', lines=lines.table, seed=seed)})")


def sample(tossed: Table | Sql, size: int, rate: Fraction, exact: bool) -> Sql:
    """A query for the lines that stay, out of `size` lines with their coins."""
    if exact:
        return render("noise/exact", coins=tossed, kept=lines_kept(size, rate))
    return render("noise/bernoulli", coins=tossed, cut=math.floor(rate * COIN_SIDES))


def expected_lines(size: int, rate: Fraction, exact: bool) -> float:
    return float(lines_kept(size, rate) if exact else size * (1 - rate))


def noise(derivation: Derivation, rate: Fraction, exact: bool, seed: int) -> Entry:
    engine, clean = derivation.catalog.engine, derivation.lines
    derivation.claim()
    engine.stage("Losing lines")
    kept = engine.scratch("noisy", sample(coins(clean, seed), clean.size, rate, exact))
    if not kept.rows:
        raise InputError(
            f"A rate of {percent(rate)} left none of the {clean.size:,} lines, so nothing was "
            "stored. Lower the rate."
        )
    parameters = {
        "rate": str(rate),
        "exact": exact,
        "seed": seed,
        "clean_lines": clean.size,
        "expected_lines": expected_lines(clean.size, rate, exact),
    }
    with engine.transaction():
        return derivation.store(Lines.of(engine, kept), parameters)
