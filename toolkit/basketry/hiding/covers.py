"""Sets of baskets as rows of bits: basket b is bit b % 64 of word b // 64."""

import numpy as np
from numpy.typing import NDArray

from basketry.hiding.problem import NO_ITEM, Ints, Problem

Bits = NDArray[np.uint64]
Flags = NDArray[np.bool_]

WORD_BITS = 64


def item_covers(problem: Problem) -> Bits:
    """A row for each item: the baskets of the problem that hold it."""
    shape = len(problem.item_counts), len(problem.basket_lengths)
    return bit_rows(problem.line_items, problem.line_baskets, shape)


def itemset_covers(item_covers: Bits, padded_itemsets: Ints) -> Bits:
    """A row for each itemset: the baskets that hold all its items. No itemset may be empty."""
    if not len(padded_itemsets):
        return item_covers[:0].copy()
    covers: Bits = item_covers[padded_itemsets[:, 0]]
    for items in padded_itemsets.T[1:]:
        covers &= item_covers[np.where(items == NO_ITEM, padded_itemsets[:, 0], items)]
    return covers


def padded(itemsets: list[tuple[int, ...]]) -> Ints:
    """A row for each itemset, filled with NO_ITEM past its length."""
    rows = np.full((len(itemsets), max(map(len, itemsets), default=1)), NO_ITEM, dtype=np.int64)
    for row, items in zip(rows, itemsets, strict=True):
        row[: len(items)] = items
    return rows


def bit_rows(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Bits:
    """A matrix of `shape` bits in which those at (rows, columns) are set."""
    bits = np.zeros((shape[0], -(-shape[1] // WORD_BITS)), dtype=np.uint64)
    masks = np.uint64(1) << (columns % WORD_BITS).astype(np.uint64)
    np.bitwise_or.at(bits, (rows, columns // WORD_BITS), masks)
    return bits


def pack(flags: Flags) -> Bits:
    """Flags to bits, along the last axis."""
    octets = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // WORD_BITS) * 8), dtype=np.uint8)
    octets[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return octets.view(np.uint64)


def unpack(bits: Bits, length: int) -> Flags:
    """The first `length` bits as flags, along the last axis."""
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=length, bitorder="little").view(np.bool_)


def members(cover: Bits) -> Ints:
    """The baskets of one cover, ascending."""
    return np.flatnonzero(unpack(cover, len(cover) * WORD_BITS))


def sizes(covers: Bits) -> Ints:
    """The number of baskets in each cover."""
    counts: Ints = np.bitwise_count(covers).sum(axis=-1, dtype=np.int64)
    return counts
