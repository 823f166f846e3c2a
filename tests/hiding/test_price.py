import pytest

from basketry.hiding.price import price
from basketry.hiding.problem import Tuning
from hiding.small_problems import Case, random_case, table_3_case

# The secrets of Table 3 of Farea and Karci, with the optimum: itemsets lost, then deletions.
TABLE_3 = [
    ("ab", 0, 2),
    ("ad", 0, 4),
    ("cd", 1, 4),
    ("abd", 0, 1),
    ("cde", 1, 1),
    ("ab acd", 0, 3),
    ("ac abd", 0, 3),
    ("ad bcd", 0, 5),
    ("bc cde", 1, 2),
    ("ce abd", 0, 2),
    ("ac abd cde", 1, 3),
    ("ab de acd", 0, 3),
    ("ac ad bcd", 0, 5),
    ("abd acd cde", 1, 2),
    ("abd acd bcd", 0, 3),
    ("ab bc cd de", 0, 6),
]


def deleted_lines(case, seed=0):
    deletions = price(case.problem, Tuning(seed=seed))
    return list(zip(deletions.baskets.tolist(), deletions.items.tolist(), strict=True))


@pytest.mark.parametrize(("sensitive", "lost", "deletions"), TABLE_3)
def test_reaches_the_optimum_of_table_3(sensitive, lost, deletions):
    case = table_3_case(sensitive)
    lines = deleted_lines(case)
    assert case.is_hidden(lines)
    assert (case.lost(lines), len(lines)) == (lost, deletions)


@pytest.mark.parametrize("basket_count", [6, 15, 40, 150])
@pytest.mark.parametrize("seed", range(12))
def test_hides_everything_with_victims_alone_and_no_needless_deletion(seed, basket_count):
    case = random_case(seed, basket_count)
    lines = deleted_lines(case, seed)
    assert case.is_hidden(lines)
    assert len(set(lines)) == len(lines)
    for basket, item in lines:
        assert any(
            item in secret.victims and set(secret.items) <= case.baskets[basket]
            for secret in case.problem.secrets
        )
        assert not case.is_hidden(set(lines) - {(basket, item)})


def test_the_same_seed_gives_the_same_deletions():
    case = random_case(1, 150)
    assert deleted_lines(case, seed=5) == deleted_lines(case, seed=5)


def test_shares_deletions_between_items_so_that_neither_is_lost():
    case = Case([(0, 1)] * 60 + [(0,), (1,)] * 10, [((0, 1), (0, 1), 19)], min_count=49)
    lines = deleted_lines(case)
    assert (case.lost(lines), len(lines)) == (0, 41)


def test_needs_no_protected_itemset():
    case = Case([(0,)] * 40, [((0,), (0,), 0)], min_count=2)
    assert deleted_lines(case) == [(basket, 0) for basket in range(40)]


def test_deletes_nothing_when_all_is_hidden():
    assert deleted_lines(Case([(0, 1)] * 3, [((0, 1), (0, 1), 3)], min_count=2)) == []
