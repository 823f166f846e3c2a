"""The public API: one method for each command."""

from basketry import demo
from basketry.api.data import DataMethods
from basketry.api.hiding import HidingMethods
from basketry.api.mining import MiningMethods
from basketry.api.noise import NoiseMethods
from basketry.inputs import datasets
from basketry.results import Demo


class Workspace(DataMethods, MiningMethods, NoiseMethods, HidingMethods):
    """Market-basket analysis in one DuckDB database.

    `database` is a connection, which is borrowed and never closed; a path; or nothing, for memory.
    `trace` is called with each SQL statement. `progress` is called with the stage of the work and,
    if it is known, the share of the running statement that is done.
    """

    def demo(self, *, replace: bool = False) -> Demo:
        """Tell the whole story on a small generated shop, under the name `demo`."""
        with self._engine.job():
            datasets.demo_shop(self._catalog, demo.NAME, replace)
            return demo.run_demo(self, replace)
