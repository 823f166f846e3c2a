import random
from itertools import combinations

import pytest

from basketry.hiding.bound import fewest_deletions
from basketry.hiding.price import price
from basketry.hiding.problem import Tuning
from hiding.small_problems import Case, random_case, table_3_case


@pytest.mark.parametrize("seed", range(25))
def test_no_fewer_deletions_can_hide(seed):
    case = random_case(seed, 5)
    victims = {item for secret in case.problem.secrets for item in secret.victims}
    lines = [line for line in case.lines if line[1] in victims]
    bound = fewest_deletions(case.problem)
    assert bound >= max(secret.need for secret in case.problem.secrets)
    assert not any(case.is_hidden(fewer) for fewer in combinations(lines, bound - 1))


@pytest.mark.parametrize(("sensitive", "bound"), [("ad", 4), ("ab acd", 3), ("abd acd cde", 2)])
def test_is_tight_on_table_3(sensitive, bound):
    assert fewest_deletions(table_3_case(sensitive).problem) == bound


def test_one_deletion_can_serve_two_secrets_but_not_a_third():
    secrets = [(items, items, 0) for items in [(0, 1), (0, 2), (3, 4)]]
    assert fewest_deletions(Case([range(5)] * 10, secrets, min_count=2).problem) == 20


def test_is_zero_when_all_is_hidden():
    assert fewest_deletions(Case([(0, 1)] * 3, [((0, 1), (0, 1), 3)], min_count=2).problem) == 0


def test_a_problem_too_large_to_solve_still_gets_a_useful_bound():
    rng = random.Random(0)
    baskets = [rng.sample(range(8), rng.randint(4, 7)) for _ in range(600)]
    secrets = [(items, items, 20) for size in (3, 4) for items in combinations(range(8), size)]
    problem = Case(baskets, secrets, min_count=21).problem
    made = len(price(problem, Tuning()).items)
    assert made / 2 < fewest_deletions(problem) <= made
