"""The command `demo`: the whole story, on a generated shop."""

from __future__ import annotations

from typing import TYPE_CHECKING

from basketry.results import Demo

if TYPE_CHECKING:
    from basketry.workspace import Workspace

NAME = "demo"
MIN_SUPPORT = "1%"
MIN_CONFIDENCE = "50%"
SECRET = ("beer", "diapers")
RATES = "0%,10%,30%"


def run_demo(workspace: Workspace, replace: bool) -> Demo:
    """Each step is a call that a user could make, on the dataset that is stored under NAME."""
    shop = f"dataset:{NAME}"
    mining = workspace.mine(shop, min_support=MIN_SUPPORT, min_confidence=MIN_CONFIDENCE)
    # No seed is given: it would be kept for these items, and so serve a real job on them.
    hiding = workspace.hide(
        shop,
        itemset=SECRET,
        min_support=MIN_SUPPORT,
        min_confidence=MIN_CONFIDENCE,
        replace=replace,
    )
    study = workspace.study(shop, rates=RATES, supports=MIN_SUPPORT)
    return Demo(mining, hiding, study)
