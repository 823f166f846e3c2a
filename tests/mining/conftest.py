import pytest

from random_baskets import unsettle


@pytest.fixture(params=[0, 1, 2, 3])
def seed(request, con):
    """Odd seeds run under the caller's own collation and division."""
    if request.param % 2:
        unsettle(con)
    return request.param
