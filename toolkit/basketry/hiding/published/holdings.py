"""Which of a list of itemsets each basket holds, as a bitset over their places in the list."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from basketry.hiding import covers
from basketry.hiding.covers import WORD_BITS, Bits
from basketry.hiding.problem import NO_ITEM, WHOLE_BASKET, Ints
from basketry.hiding.published.ledger import Ledger

# Baskets transposed at a time: more saves calls, fewer stays in the processor's cache.
BLOCK_BASKETS = 1024
# The room for bitsets kept ready. Any other is rebuilt when it is asked for.
CACHE_BITS = 2**30


class _Block:
    """The bitsets of consecutive baskets, less their zero bytes: on sparse data, nearly all."""

    def __init__(self, itemset_covers: Bits) -> None:
        octets = np.ascontiguousarray(itemset_covers.view(np.uint8).T)
        rows = np.stack(
            [np.packbits(octets & 1 << bit, axis=1, bitorder="little") for bit in range(8)], axis=1
        )
        self._width = rows.shape[2]
        filled = np.flatnonzero(rows != 0)
        starts = np.searchsorted(filled, np.arange(8 * len(octets) + 1) * self._width)
        self._starts: list[int] = starts.tolist()
        self._places = (filled % max(self._width, 1)).astype(np.min_scalar_type(self._width))
        self._values: NDArray[np.uint8] = rows.ravel()[filled]

    def row(self, index: int) -> int:
        start, end = self._starts[index : index + 2]
        octets = np.zeros(self._width, np.uint8)
        octets.put(self._places[start:end], self._values[start:end])
        return int.from_bytes(octets.tobytes(), "little")


class Holdings(dict[int, int]):
    """`holdings[basket]` is what it holds now, provided that every deletion goes through here."""

    def __init__(self, ledger: Ledger, itemsets: Ints) -> None:
        self.ledger = ledger
        self.itemsets = itemsets
        # For each item, the itemsets that its deletion can touch.
        self.touched_by = _itemsets_by_item(itemsets, len(ledger.item_counts))
        self.touched_by[WHOLE_BASKET] = (1 << len(itemsets)) - 1
        step = BLOCK_BASKETS // WORD_BITS
        self._blocks = [
            _Block(covers.itemset_covers(ledger.item_covers[:, word : word + step], itemsets))
            for word in range(0, ledger.item_covers.shape[1], step)
        ]
        self._deleted: defaultdict[int, list[int]] = defaultdict(list)

    def __missing__(self, basket: int) -> int:
        if len(self) * len(self.itemsets) > CACHE_BITS:
            self.clear()
        held = self._blocks[basket // BLOCK_BASKETS].row(basket % BLOCK_BASKETS)
        for item in self._deleted.get(basket, ()):
            held &= ~self.touched_by[item]
        self[basket] = held
        return held

    def items_of(self, place: int) -> list[int]:
        return [item for item in self.itemsets[place].tolist() if item != NO_ITEM]

    def delete(self, basket: int, item: int) -> int:
        """Delete a line, and return the itemsets whose count falls by it."""
        held = self[basket]
        touched = held & self.touched_by[item]
        self[basket] = held ^ touched
        self._deleted[basket].append(item)
        self.ledger.delete(basket, item)
        return touched


def _itemsets_by_item(itemsets: Ints, item_count: int) -> dict[int, int]:
    places, columns = np.nonzero(itemsets != NO_ITEM)
    rows = covers.bit_rows(itemsets[places, columns], places, (item_count, len(itemsets)))
    return {item: int.from_bytes(row.tobytes(), "little") for item, row in enumerate(rows)}
