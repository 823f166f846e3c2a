"""The chance that a basket keeps an itemset, after Dexters' report on noise and Apriori."""

import math
from fractions import Fraction

from basketry.engine.errors import UsageError
from basketry.engine.shares import Share, unit_share, whole_number


def survival(length: int, rate: Share) -> Fraction:
    """The chance that `length` lines all stay, if each is lost with probability `rate`."""
    return (1 - unit_share(rate, "rate")) ** whole_number(length, "length", least=0)


def exact_survival(length: int, rate: Share, lines: int) -> Fraction:
    """The same chance, if exactly that share of all `lines`, rounded down, is lost."""
    if whole_number(length, "length", least=0) > whole_number(lines, "lines"):
        raise UsageError(f"An itemset of {length} items does not fit in {lines} lines.")
    kept = lines_kept(lines, unit_share(rate, "rate"))
    return Fraction(math.perm(kept, length), math.perm(lines, length))


def count_at_rate(count: float, length: int, rate: Share, from_rate: Share = 0) -> float:
    """The count to expect at `rate` of an itemset that has `count` at `from_rate`."""
    if not (before := survival(length, from_rate)):
        raise UsageError("At a rate of 100% nothing is left to predict from. Give a lower one.")
    return count * float(survival(length, rate) / before)


def lines_kept(lines: int, rate: Fraction) -> int:
    return lines - math.floor(rate * lines)
