"""The result of `demo`."""

from dataclasses import dataclass

from basketry.results.hiding import Hiding
from basketry.results.mining import Mining
from basketry.results.noise import Study


@dataclass(frozen=True)
class Demo:
    """The result of each step of the demo."""

    mining: Mining
    hiding: Hiding
    study: Study
