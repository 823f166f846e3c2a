"""Table in, table out: basketry beside its peers. Prints the tables in docs/benchmarks.md."""

import argparse
import multiprocessing
import os
import resource
import statistics
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from peers import FAST_MINERS, SLOW_MINERS

import basketry

MINERS = FAST_MINERS | SLOW_MINERS
SHAPES = {
    "pos-shape": {"baskets": 515_597, "items": 1_657, "mean_length": 6.5},
    "long-baskets": {"baskets": 20_000, "items": 4_000, "mean_length": 25, "length_spread": 1.2},
    "20m-lines": {"baskets": 2_000_000, "items": 10_000, "mean_length": 10},
}
CASES = {
    "bms1": (60, 36),
    "bms2": (78, 16),
    "retail": (124, 9),
    "t10i4d100k": (500, 100),
    "mushroom": (2031, 812),
    "chess": (2557, 1918),
    "pos-shape": (516,),
    "long-baskets": (200,),
    "20m-lines": (2000,),
}
# Never used while tuning, and generated with another seed.
HELD_OUT = {
    "bms1": (42,),
    "bms2": (31,),
    "retail": (30,),
    "t10i4d100k": (25,),
    "mushroom": (1200,),
    "chess": (1700,),
    "pos-shape": (150,),
    "long-baskets": (400,),
}
# A peer this many times slower than the fastest one is run once, and not in the timed rounds.
CONTENDER_RATIO = 2
# A peer is stopped at this many times basketry's time, or after MOST_SECONDS.
PATIENCE = {"fast": 6, "slow": 45}
MOST_SECONDS = 140
DIGEST = "select count(*), sum(hash(list_sort(items)::bigint[], count::bigint)) from found"


@dataclass
class Runs:
    seconds: list[float] = field(default_factory=list)
    kernels: list[float] = field(default_factory=list)
    megabytes: float | None = None
    stopped: bool = False

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def __str__(self) -> str:
        mark = ">" if self.stopped else "~" if len(self.seconds) == 1 else ""
        return f"{mark}{self.median:.3g}"


def connect(lines: Path) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute("set enable_progress_bar = false")
    connection.read_parquet(str(lines)).create("lines")
    return connection


def run(connection, miner: str, min_count: int) -> tuple[float, float | None, tuple]:
    started = time.perf_counter()
    kernel = MINERS[miner](connection, min_count)
    seconds = time.perf_counter() - started
    (answer,) = connection.execute(DIGEST).fetchall()
    connection.execute("drop table found; drop schema if exists basketry cascade")
    return seconds, kernel, answer


def run_alone(pipe, lines: Path, miner: str, min_count: int) -> None:
    """In a process of its own, so that it can be stopped and its peak memory is its own."""
    connection = duckdb.connect()
    connection.execute(
        "create table lines as select range // 2 as tid, range % 2 as item from range(8)"
    )
    run(connection, miner, 1)
    connection = connect(lines)
    pipe.send("ready")
    seconds, _, answer = run(connection, miner, min_count)
    pipe.send((seconds, answer, peak_megabytes()))


def peak_megabytes() -> float:
    # On Linux, ru_maxrss would start from the parent's size.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def probe(lines: Path, miner: str, min_count: int, patience: float, answers: set) -> Runs:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=run_alone, args=(theirs, lines, miner, min_count))
    process.start()
    theirs.close()
    try:
        ours.recv()
        if not ours.poll(patience):
            return Runs([patience], stopped=True)
        seconds, answer, megabytes = ours.recv()
        answers.add(answer)
        return Runs([seconds], megabytes=megabytes)
    finally:
        process.kill()
        process.join()


def measure(lines: Path, min_count: int, miners: list[str], repeats: int) -> tuple[int, dict]:
    answers: set[tuple] = set()
    runs = {"basketry": probe(lines, "basketry", min_count, 3600, answers)}
    for miner in miners[1:]:
        patience = PATIENCE["slow" if miner in SLOW_MINERS else "fast"] * runs["basketry"].median
        runs[miner] = probe(lines, miner, min_count, min(patience + 0.5, MOST_SECONDS), answers)
    finished = [miner for miner in miners[1:] if not runs[miner].stopped]
    pyfim = [miner for miner in finished if miner.startswith("pyfim")]
    contenders = ["basketry"]
    for group in filter(None, (finished, pyfim)):
        best = min(runs[miner].median for miner in group)
        contenders += [miner for miner in group if runs[miner].median < CONTENDER_RATIO * best]
    connection = connect(lines)
    for place in range(repeats + 1):
        for miner in dict.fromkeys(contenders):
            seconds, kernel, answer = run(connection, miner, min_count)
            answers.add(answer)
            # The first round warms up.
            runs[miner].seconds = [*runs[miner].seconds, seconds] if place else []
            runs[miner].kernels += [kernel] if place and kernel else []
    if len(answers) != 1:
        raise SystemExit(f"The miners disagree on {lines.stem} at {min_count}: {answers}")
    return answers.pop()[0], runs


def prepare(name: str, data: Path, folder: Path, seed: int) -> Path:
    with basketry.Workspace() as workspace:
        if name in SHAPES:
            workspace.generate(**SHAPES[name], seed=seed, name="lines")
        else:
            workspace.load(data / "benchmarks" / f"{name}.dat.gz", name="lines")
        return workspace.export("lines", folder / f"{name}.parquet")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="data sets (default all)")
    parser.add_argument("--data", type=Path, default=os.environ.get("BASKETRY_DATA"))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--held-out", action="store_true", help="other thresholds and seeds")
    parser.add_argument("--fast-only", action="store_true", help="leave out the Python peers")
    arguments = parser.parse_args()
    if arguments.data is None:
        sys.exit("Set BASKETRY_DATA or --data to the folder of public data.")
    miners = list(FAST_MINERS if arguments.fast_only else MINERS)
    cases = HELD_OUT if arguments.held_out else CASES
    header = ["data", "count", "itemsets", *miners, "pyfim kernel", "MB / pyfim's", "speed-up"]
    print_row(*header)
    print_row(*["---"] * len(header))
    ratios: dict[str, list[float]] = {}
    for name in arguments.names or cases:
        with TemporaryDirectory() as folder:
            lines = prepare(name, arguments.data, Path(folder), seed=2 if arguments.held_out else 1)
            for min_count in cases[name]:
                itemsets, runs = measure(lines, min_count, miners, arguments.repeats)
                ours = runs["basketry"]
                pyfim = min(runs["pyfim fpgrowth"], runs["pyfim eclat"], key=lambda r: r.median)
                fastest = min((runs[miner] for miner in miners[1:]), key=lambda r: r.median)
                peers = {"the fastest peer": fastest, "pyfim": pyfim}
                for peer, theirs in (
                    peers | {m: runs[m] for m in SLOW_MINERS if m in runs}
                ).items():
                    ratios.setdefault(peer, []).append(theirs.median / ours.median)
                print_row(
                    *(name, min_count, f"{itemsets:,}", *runs.values()),
                    f"{statistics.median(pyfim.kernels):.3g}" if pyfim.kernels else "",
                    f"{ours.megabytes:.0f} / {pyfim.megabytes or 0:.0f}",
                    f"{ratios['the fastest peer'][-1]:.2f}",
                )
    print()
    for peer, each in ratios.items():
        print(f"- Geometric mean speed-up over {peer}: {statistics.geometric_mean(each):.2f}")


if __name__ == "__main__":
    main()
