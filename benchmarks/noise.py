"""The noise paper's 66 cells: basketry beside pyfim on bms2, and as a whole command on bms1."""

import argparse
import csv
import gc
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import fim

import basketry

RATES = [Fraction(tenths, 10) for tenths in range(6)]
SUPPORTS = [Fraction(n, 10_000) for n in (100, 80, 60, 40, 20, 10, 8, 6, 4, 2, 1)]

Baskets = list[list[int]]


def each_cell_afresh(baskets: Baskets, counts: list[int]) -> list[int]:
    return [len(fim.fpgrowth(baskets, supp=-count, report="a")) for count in counts]


def one_spectrum(baskets: Baskets, counts: list[int]) -> list[int]:
    spectrum = fim.fpgrowth(baskets, supp=-min(counts), report="#")
    return [int(sum(n for (_, count), n in spectrum.items() if count >= least)) for least in counts]


def contenders(workspace: basketry.Workspace) -> dict[str, Callable[[], list[int]]]:
    """basketry's times include the sampling. pyfim is handed the same samples, ready in lists."""
    samples = []
    for rate in RATES:
        lines = workspace.noise("data", rate=rate, replace=True).lines
        baskets = [basket for (basket,) in lines.aggregate("list(item)", "tid").fetchall()]
        # Without an empty basket, pyfim omits an item that is in every basket.
        samples.append(([*baskets, []], [math.ceil(each * len(baskets)) for each in SUPPORTS]))

    def study(**options: bool) -> list[int]:
        grid = workspace.study("data", **options).grid.order("rate asc, min_support desc")
        return [itemsets for (itemsets,) in grid.select("itemsets").fetchall()]

    def pyfim(count: Callable[[Baskets, list[int]], list[int]]) -> list[int]:
        gc.disable()
        cells = [cell for sample in samples for cell in count(*sample)]
        gc.enable()
        return cells

    return {
        "basketry, counts only (`--grid-only`)": lambda: study(grid_only=True),
        "basketry, with the forecast and what was lost": study,
        "pyfim, listing each cell afresh": lambda: pyfim(each_cell_afresh),
        "pyfim, one spectrum a rate": lambda: pyfim(one_spectrum),
    }


def grid_beside_pyfim(path: Path, repeats: int) -> None:
    workspace = basketry.Workspace()
    workspace.load(path, name="data")
    runs = contenders(workspace)
    seconds, answers = {name: [] for name in runs}, set()
    for _ in range(repeats):
        for name, run in runs.items():
            started = time.perf_counter()
            answers.add(tuple(run()))
            seconds[name].append(time.perf_counter() - started)
    if len(answers) != 1:
        raise SystemExit(f"The counts disagree on {path.name}: {answers}")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    print(f"| {len(answers.pop())} cells of bms2 | seconds | speed-up |\n|---|---|---|")
    for name, median in medians.items():
        speed_up = medians["pyfim, listing each cell afresh"] / median
        print(f"| {name} | {median:.2f} | {speed_up:.1f} |", flush=True)


def whole_command(path: Path) -> None:
    command = [sys.executable, "-m", "basketry", "study", path, "--db=:memory:", "--format=csv"]
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    seconds = time.perf_counter() - started
    cells = list(csv.DictReader(done.stdout.splitlines()))
    missing = sum(bool(cell["not_reached"]) for cell in cells)
    print(f"\n`basketry study` on bms1: {seconds:.0f} s, {missing} of {len(cells)} not reached.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("BASKETRY_DATA"))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", choices=["bms1", "bms2"])
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("set BASKETRY_DATA or --data to the folder of public data")
    if arguments.only != "bms1":
        grid_beside_pyfim(arguments.data / "benchmarks" / "bms2.dat.gz", arguments.repeats)
    if arguments.only != "bms2":
        whole_command(arguments.data / "benchmarks" / "bms1.dat.gz")


if __name__ == "__main__":
    main()
