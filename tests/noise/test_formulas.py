from fractions import Fraction

import pytest
from scipy.stats import hypergeom

from basketry import UsageError, count_at_rate, exact_survival, survival


def test_the_papers_small_cases():
    assert exact_survival(2, "1/3", 3) == Fraction(1, 3)
    assert exact_survival(2, "1/3", 6) == Fraction(2, 5)
    assert survival(2, "1/3") == Fraction(4, 9)


@pytest.mark.parametrize("length", [1, 2, 5, 9])
def test_exact_survival_is_hypergeometric(length):
    # 30% of 11 lines is 3, rounded down.
    assert float(exact_survival(length, "30%", 11)) == pytest.approx(
        hypergeom.pmf(length, 11, 8, length)
    )


def test_exact_survival_tends_to_bernoulli():
    gaps = [survival(4, 0.1) - exact_survival(4, 0.1, 10**power) for power in range(1, 8)]
    assert gaps == sorted(gaps, reverse=True)
    assert 0 < gaps[-1] < 1e-7


def test_table_8_by_its_own_formula():
    at_10 = enumerate([1811, 87, 65, 128, 58], 1)
    predicted = [round(count_at_rate(count, length, "20%", "10%"), 1) for length, count in at_10]
    assert predicted == [1609.8, 68.7, 45.7, 79.9, 32.2]


@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        (survival, (2, -0.1)),
        (survival, (2, "101%")),
        (survival, (-1, 0.1)),
        (exact_survival, (4, 0.1, 3)),
        (count_at_rate, (10, 2, 0.5, "100%")),
    ],
)
def test_impossible_arguments_are_refused(formula, arguments):
    with pytest.raises(UsageError):
        formula(*arguments)
