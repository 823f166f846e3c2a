"""Python integers as sets. For one small step at a time they are far quicker than arrays."""

from collections.abc import Iterator

import numpy as np

from basketry.hiding.covers import Flags
from basketry.hiding.problem import Ints


def bitset(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def flags_of(bits: int, length: int) -> Flags:
    octets = np.frombuffer(bits.to_bytes(length // 8 + 1, "little"), np.uint8)
    return np.unpackbits(octets, count=length, bitorder="little").view(np.bool_)


def first(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def elements(bits: int) -> Iterator[int]:
    while bits:
        last = bits.bit_length() - 1
        yield last
        bits ^= 1 << last


class Counters:
    """Many counters, stored as one bitset for each binary digit, so that a set moves at once."""

    def __init__(self, values: Ints) -> None:
        depth = int(values.max(initial=0)).bit_length()
        self._digits = [bitset(values >> place & 1 == 1) for place in range(depth)]

    def decrement(self, chosen: int) -> int:
        """Take one from each chosen counter, and return those that fell below zero."""
        digits, borrow = self._digits, chosen
        for place, digit in enumerate(digits):
            if not borrow:
                break
            digits[place] = digit = digit ^ borrow
            borrow &= digit
        return borrow

    def lowest(self, chosen: int) -> tuple[int, int]:
        """The lowest value among the chosen counters, and those that have it."""
        value = 0
        for digit in reversed(self._digits):
            value *= 2
            ones = chosen & digit
            if ones == chosen:
                value += 1
            else:
                chosen ^= ones
        return value, chosen
