import random

import pytest


@pytest.fixture(scope="session")
def baskets():
    """Short baskets, so that noise empties many and the minimum count falls."""
    rng = random.Random(5)
    sizes = rng.choices([1, 2, 3, 5], [6, 2, 2, 1], k=300)
    return [sorted(set(rng.choices("abcdefghij", range(10, 0, -1), k=size))) for size in sizes]
