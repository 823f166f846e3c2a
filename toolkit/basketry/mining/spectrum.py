"""How many itemsets there are of each length and count, worked out from the folded nodes."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import comb


@dataclass(frozen=True)
class Spectrum:
    # Rows of (length, perfect extensions, count, number of such nodes).
    nodes: list[tuple[int, int, int, int]]
    max_length: int | None = None

    def total(self, min_count: int = 0) -> int:
        """The number of itemsets. It can pass 64 bits, so it is summed here and not in SQL."""
        return sum(n for count, n in self._by_count.items() if count >= min_count)

    def down_to(self, min_count: int) -> "Spectrum":
        return Spectrum([node for node in self.nodes if node[2] >= min_count], self.max_length)

    @cached_property
    def _by_count(self) -> Counter[int]:
        itemsets: Counter[int] = Counter()
        for length, extensions, count, nodes in self.nodes:
            itemsets[count] += nodes * self._unfolded(length, extensions)
        return itemsets

    def certain_rules(self) -> int:
        """A lower bound on the rules: perfect extensions follow from the rest of their node."""
        added = ((self._most_added(*node[:2]), node[3]) for node in self.nodes)
        return sum(nodes * (3**extensions - 2**extensions) for extensions, nodes in added)

    def longest(self) -> int:
        return max((node[0] + self._most_added(*node[:2]) for node in self.nodes), default=0)

    def by_length_and_count(self) -> Counter[tuple[int, int]]:
        itemsets: Counter[tuple[int, int]] = Counter()
        for length, extensions, count, nodes in self.nodes:
            for added in range(self._most_added(length, extensions) + 1):
                itemsets[length + added, count] += nodes * comb(extensions, added)
        return itemsets

    def _unfolded(self, length: int, extensions: int) -> int:
        most = self._most_added(length, extensions)
        if most == extensions:
            return 1 << extensions
        return sum(comb(extensions, added) for added in range(most + 1))

    def _most_added(self, length: int, extensions: int) -> int:
        return extensions if self.max_length is None else min(extensions, self.max_length - length)
