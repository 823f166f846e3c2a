"""Branch and bound for the smallest problems: fewest itemsets lost, then fewest lines."""

import math

import numpy as np

from basketry.hiding import covers
from basketry.hiding.price.market import Market
from basketry.hiding.price.plan import Plan
from basketry.hiding.problem import Ints

# The search is tried up to these sizes, and given up after this many steps: time against
# the reach of exact answers.
MOST_BASKETS = 16
MOST_ITEMSETS = 128
MOST_STEPS = 1500

Line = tuple[int, int]


def exact_plan(market: Market) -> Plan | None:
    """The best plan, or None if it cannot be found quickly."""
    if len(market.basket_groups) > MOST_BASKETS or len(market.room) > MOST_ITEMSETS:
        return None
    search = _Search(market)
    search.extend([], market.room, frozenset())
    if search.steps > MOST_STEPS:
        return None
    deleted = np.zeros((len(market.basket_groups), len(market.items)), dtype=np.bool_)
    for line in search.best_lines:
        deleted[line] = True
    plan = Plan.untouched(market)
    plan.split(market.basket_groups, deleted, np.ones_like(market.basket_groups))
    plan.room = search.best_room
    return plan


class _Search:
    def __init__(self, market: Market) -> None:
        self.market = market
        self.held = covers.unpack(market.held[market.basket_groups], len(market.room))
        self.steps = 0
        self.best_damage: tuple[float, float] = (math.inf, math.inf)
        self.best_lines: list[Line] = []
        self.best_room = market.room

    def extend(self, lines: list[Line], room: Ints, ruled_out: frozenset[Line]) -> None:
        """Try each way to take one more basket from the secret that has most to lose."""
        market = self.market
        self.steps += 1
        secret = int(room[: market.secret_count].argmin())
        need = max(0, -int(room[secret]))
        least_damage = int(market.worth @ (room < 0)), len(lines) + need
        if least_damage >= self.best_damage or self.steps > MOST_STEPS:
            return
        if not need:
            self.best_damage, self.best_lines, self.best_room = least_damage, lines, room
            return
        baskets = np.flatnonzero(self.held[:, secret]).tolist()
        # Another secret's victim hides this one too, where the basket holds both.
        items = np.flatnonzero(market.has_item[secret]).tolist()
        for basket in baskets[: len(baskets) - need + 1]:
            for item in items:
                if (basket, item) in ruled_out or not self._is_victim(basket, item):
                    continue
                taken = self.held[basket] & market.has_item[:, item]
                self.held[basket] ^= taken
                self.extend([*lines, (basket, item)], room - taken * market.direction, ruled_out)
                self.held[basket] ^= taken
                ruled_out |= {(basket, item)}

    def _is_victim(self, basket: int, item: int) -> bool:
        secrets = self.held[basket, : self.market.secret_count]
        return bool((secrets & self.market.has_victim[:, item]).any())
