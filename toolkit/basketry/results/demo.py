"""The result of `demo`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass


from basketry.results.hiding import Hiding
from basketry.results.mining import Mining


@dataclass(frozen=True)
class Demo:
    """The result of each step of the demo."""

    mining: Mining
    hiding: Hiding
