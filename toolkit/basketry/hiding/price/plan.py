"""The deletions chosen so far, kept by lot: baskets of one group that lose the same items."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from basketry.hiding import covers
from basketry.hiding.covers import Bits, Flags
from basketry.hiding.price.market import Market
from basketry.hiding.problem import Deletions, Ints


@dataclass
class Plan:
    market: Market
    # For each lot: its group, its deleted items and its number of baskets.
    groups: Ints
    deleted: Flags
    sizes: Ints
    # For each itemset: negative while a secret shows, or once a protected itemset is lost.
    room: Ints

    @classmethod
    def untouched(cls, market: Market) -> Self:
        sizes = np.bincount(market.basket_groups)
        deleted = np.zeros((len(sizes), len(market.items)), dtype=np.bool_)
        return cls(market, np.arange(len(sizes)), deleted, sizes, market.room.copy())

    def copy(self) -> Self:
        # The other arrays are replaced, never written to.
        return replace(self, sizes=self.sizes.copy(), room=self.room.copy())

    def damage(self) -> tuple[int, int]:
        """The protected itemsets lost, and the lines deleted."""
        lost = self.market.worth[self.room < 0].sum()
        return int(lost), int(self.sizes @ self.deleted.sum(axis=1))

    def supported(self, lots: Ints, deleted: Flags, width: int | None = None) -> Bits:
        """The itemsets that these lots would hold without the `deleted` items.

        With a `width`, only the words that hold that many first itemsets.
        """
        words = slice(None if width is None else -(-width // covers.WORD_BITS))
        bits: Bits = self.market.held[self.groups[lots], words]
        rows, items = np.divmod(np.flatnonzero(deleted), deleted.shape[1])
        # Every lot's first deletion at once, then every second one, and so on.
        ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
        for rank in range(ranks.max(initial=-1) + 1):
            now = ranks == rank
            bits[rows[now]] &= self.market.itemsets_without[items[now], words]
        return bits

    def secrets_held(self, lots: Ints, deleted: Flags) -> Flags:
        width = self.market.secret_count
        return covers.unpack(self.supported(lots, deleted, width), width)

    def split(self, lots: Ints, deleted: Flags, sizes: Ints) -> None:
        """Move `sizes` baskets out of these lots, to lose the `deleted` items instead.

        This renumbers the lots. Keeping `room` up to date is left to the caller.
        """
        np.subtract.at(self.sizes, lots, sizes)
        groups = np.concatenate([self.groups, self.groups[lots]])
        deleted = np.concatenate([self.deleted, deleted])
        sizes = np.concatenate([self.sizes, sizes])

        keys = np.column_stack([covers.pack(deleted).view(np.int64), groups])
        order = np.lexsort(keys.T)
        order = order[sizes[order] > 0]
        starts = np.flatnonzero(np.r_[True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1)])
        self.groups, self.deleted = groups[order[starts]], deleted[order[starts]]
        self.sizes = np.add.reduceat(sizes[order], starts)

    def deletions(self) -> Deletions:
        """Deal each group's baskets out to its lots, which are in the order of their groups."""
        basket_lots = np.empty_like(self.market.basket_groups)
        by_group = np.argsort(self.market.basket_groups, kind="stable")
        basket_lots[by_group] = np.repeat(np.arange(len(self.sizes)), self.sizes)
        baskets, items = np.nonzero(self.deleted[basket_lots])
        return Deletions(baskets, self.market.items[items])
