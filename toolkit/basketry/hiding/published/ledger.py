"""The baskets as they stand, and the deletions that got them there."""

from collections.abc import Sequence

import numpy as np

from basketry.hiding import covers
from basketry.hiding.covers import WORD_BITS, Bits, Flags
from basketry.hiding.problem import WHOLE_BASKET, Deletions, Ints, Problem, Secret


class Ledger:
    """Keeps item covers, item counts and basket lengths true as lines are deleted."""

    def __init__(self, problem: Problem) -> None:
        self.item_covers = covers.item_covers(problem)
        self.item_counts = problem.item_counts.copy()
        self.lengths = problem.basket_lengths.copy()
        self._secrets = covers.padded([secret.items for secret in problem.secrets])
        self._baskets: list[int] = []
        self._items: list[int] = []

    def cover(self, items: Sequence[int]) -> Bits:
        """The baskets that still hold all of `items`."""
        cover: Bits = np.bitwise_and.reduce(self.item_covers[list(items)])
        return cover

    def holders(self, secret: Secret) -> Ints:
        """The baskets that still hold `secret`, ascending."""
        return covers.members(self.cover(secret.items))

    def secret_covers(self) -> Bits:
        return covers.itemset_covers(self.item_covers, self._secrets)

    def delete(self, basket: int, item: int) -> None:
        self._baskets.append(basket)
        self._items.append(item)
        word, bit = divmod(basket, WORD_BITS)
        if item == WHOLE_BASKET:
            self.item_counts -= (self.item_covers[:, word] >> bit & 1).astype(np.int64)
            self.item_covers[:, word] &= ~np.uint64(1 << bit)
            self.lengths[basket] = 0
        else:
            self.item_counts[item] -= 1
            self.item_covers[item, word] ^= 1 << bit
            self.lengths[basket] -= 1

    def deletions(self) -> Deletions:
        return Deletions(np.array(self._baskets, np.int64), np.array(self._items, np.int64))


def flags_at(bits: Bits, baskets: Ints) -> Flags:
    """Whether each of `baskets` is in a cover, along the last axis."""
    flags: Flags = bits.view(np.uint8)[..., baskets // 8] >> (baskets % 8).astype(np.uint8) & 1 == 1
    return flags
