"""The default method: price every itemset, and let baskets trade deletions at those prices.

An itemset's price rises as its count nears its threshold. Round after round, baskets undo
and redo their deletions while the price curves sharpen from gentle slopes into steps.

An itemset's room is how far its count is on the right side of its threshold. A group is the baskets
that hold the same tracked itemsets, and a lot is those of a group that lose the same items.

`market` groups the baskets, `plan` holds their deletions, `prices` has the curves and their
schedule, `proposals` and `trading` make a round, and `finish` makes a plan safe and minimal.
`exact` solves the smallest problems outright.
"""

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from basketry.hiding.price.exact import exact_plan
from basketry.hiding.price.finish import finished
from basketry.hiding.price.market import Market, open_market
from basketry.hiding.price.plan import Plan
from basketry.hiding.price.prices import Schedule
from basketry.hiding.price.trading import trade
from basketry.hiding.problem import Deletions, Problem, Tuning

__all__ = ["price"]

# More rounds lose fewer itemsets and take longer. Few baskets need few rounds.
MOST_ROUNDS = 60
FEWEST_ROUNDS = 12
# The last rounds each end in a finished plan, and the best of these is returned.
FINISHED_ROUNDS = 3
# A round visits this many lots, or this share of them if that is more: time against loss.
LOTS_PER_ROUND = 4000
SHARE_PER_ROUND = 0.1
# Chance decides which itemsets are given up, so a second run may lose fewer. It is made
# if the number of groups times that of secrets is in this range: time against loss.
SECOND_RUN_SIZES = range(500, 40_000)


def price(problem: Problem, tuning: Tuning) -> Deletions:
    """Hide every secret, losing few protected itemsets and, after that, few lines."""
    if all(secret.need <= 0 for secret in problem.secrets):
        return Deletions(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64))
    market = open_market(problem)
    rng = np.random.default_rng(tuning.seed)
    # The matrices are small, and idle BLAS threads spin, which is ruinous on a busy machine.
    with threadpool_limits(limits=1, user_api="blas"):
        plan = exact_plan(market) or _traded_plan(market, rng)
        lost, _ = plan.damage()
        if lost and len(market.held) * market.secret_count in SECOND_RUN_SIZES:
            plan = min(plan, _traded_plan(market, rng), key=Plan.damage)
    return plan.deletions()


def _traded_plan(market: Market, rng: np.random.Generator) -> Plan:
    rounds = min(MOST_ROUNDS, max(FEWEST_ROUNDS, len(market.basket_groups) // 4))
    plan = Plan.untouched(market)
    schedule = Schedule(market, rounds)
    safe_plans = []
    for number in range(rounds):
        prices = schedule.prices(number, plan.room)
        visits = max(LOTS_PER_ROUND, int(SHARE_PER_ROUND * len(plan.sizes)))
        trade(plan, rng.permutation(len(plan.sizes))[:visits], prices, rng)
        schedule.learn(prices, plan.room)
        if number >= rounds - FINISHED_ROUNDS:
            safe_plans.append(finished(plan, prices, rng))
    return min(safe_plans, key=Plan.damage)
