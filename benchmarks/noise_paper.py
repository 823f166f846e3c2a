"""The figures and the measured tables of docs/noise.md."""

import argparse
import os
from pathlib import Path

import basketry

FIGURES = Path(__file__).parents[1] / "docs" / "figures"
BMS1, BMS2, POS = "BMS-WebView-1", "BMS-WebView-2", "Synthetic (shape of BMS-POS)"
POS_SHAPE = {"baskets": 515_597, "items": 1657, "mean_length": 3_367_424 / 515_597}
MIN_COUNT, SEEDS = 60, 20
NEAR = MIN_COUNT * 1.1


def figures(workspace: basketry.Workspace) -> None:
    workspace.study(BMS2, rounding="nearest", repeats=3, out=FIGURES / "noise-bms2.png")
    workspace.study(BMS1, rounding="nearest", out=FIGURES / "noise-bms1.png")
    workspace.study(
        workspace.generate(**POS_SHAPE, name=POS),
        rounding="nearest",
        grid_only=True,
        beside=[BMS1, BMS2],
        out=FIGURES / "noise-data-sets.png",
    )


def coverage(workspace: basketry.Workspace) -> None:
    """How often the interval of a listed itemset holds its count in the clean data."""
    print(f"| data | rate | all listed | count under {NEAR:g} |\n|---|---|---|---|")
    for name in (BMS1, BMS2):
        # No count rises, so whatever is listed after the loss is listed here.
        workspace.mine(name, min_count=MIN_COUNT)
        for rate in ("10%", "30%", "50%"):
            cases = []
            for seed in range(1, SEEDS + 1):
                noisy = workspace.noise(name, rate=rate, seed=seed, name="noisy", replace=True)
                workspace.recover(noisy, rate=rate, min_count=MIN_COUNT)
                cases += workspace.sql(
                    "select found.count, clean.count between low and high "
                    "from basketry.noisy_recovery as found "
                    f'join basketry."{name}_itemsets" as clean using (items)'
                ).fetchall()
            groups = [hit for _, hit in cases], [hit for count, hit in cases if count < NEAR]
            shares = " | ".join(f"{sum(hits) / len(hits):.1%}" for hits in groups)
            print(f"| {name} | {rate} | {shares} |", flush=True)


def main() -> None:
    jobs = {"figures": figures, "coverage": coverage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--data", type=Path, default=os.environ.get("BASKETRY_DATA"))
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("set BASKETRY_DATA or --data to the folder of public data")
    with basketry.Workspace() as workspace:
        for name, stem in {BMS1: "bms1", BMS2: "bms2"}.items():
            workspace.load(arguments.data / "benchmarks" / f"{stem}.dat.gz", name=name)
        jobs[arguments.job](workspace)


if __name__ == "__main__":
    main()
