"""Table in, table out: basketry beside its peers. Prints the table in docs/benchmarks.md."""

import argparse
import gc
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import fim
import pyarrow as pa

import basketry

CASES = [
    ("bms1", 60),
    ("bms1", 36),
    ("bms2", 16),
    ("retail", 124),
    ("retail", 9),
    ("t10i4d100k", 100),
    ("mushroom", 812),
    ("chess", 1918),
]

Miner = Callable[[duckdb.DuckDBPyConnection, int], None]


def with_basketry(connection: duckdb.DuckDBPyConnection, min_count: int) -> None:
    basketry.Workspace(connection).mine("lines", min_count=min_count)
    connection.execute("create table found as select items, count from basketry.lines_itemsets")


def with_pyfim(algorithm: Callable) -> Miner:
    def mine(connection: duckdb.DuckDBPyConnection, min_count: int) -> None:
        gc.disable()
        rows = connection.execute("select list(item) from lines group by tid").fetchall()
        # Without an empty basket, pyfim omits an item that is in every basket.
        found = algorithm([basket for (basket,) in rows] + [[]], supp=-min_count, report="a")
        items = pa.array([itemset for itemset, _ in found], pa.list_(pa.int32()))
        counts = pa.array([count for _, count in found], pa.int64())
        connection.from_arrow(pa.table({"items": items, "count": counts})).create("found")
        del rows, found
        gc.enable()

    return mine


MINERS = {
    "basketry": with_basketry,
    "pyfim fpgrowth": with_pyfim(fim.fpgrowth),
    "pyfim eclat": with_pyfim(fim.eclat),
}


def measure(path: Path, min_count: int, repeats: int) -> tuple[int, dict[str, float]]:
    """The number of itemsets, and each miner's median seconds after one run to warm up."""
    connection = duckdb.connect()
    workspace = basketry.Workspace(connection)
    workspace.load(path, name="loaded").lines.create("lines")
    seconds = {name: [] for name in MINERS}
    answers = set()
    for _ in range(repeats + 1):
        for name, miner in MINERS.items():
            started = time.perf_counter()
            miner(connection, min_count)
            seconds[name].append(time.perf_counter() - started)
            digest = "count(*), sum(hash(list_sort(items)::bigint[], count::bigint))"
            answers.update(connection.execute(f"select {digest} from found").fetchall())
            connection.execute("drop table found")
        workspace.drop("lines")
    if len(answers) != 1:
        raise SystemExit(f"The miners disagree on {path.name} at {min_count}: {answers}")
    return answers.pop()[0], {name: statistics.median(runs[1:]) for name, runs in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("BASKETRY_DATA"))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("set BASKETRY_DATA or --data to the folder of public data")
    print(f"| data | min count | itemsets | {' | '.join(MINERS)} | speed-up |")
    print("|---" * (len(MINERS) + 4) + "|")
    ratios = []
    for name, min_count in CASES:
        path = arguments.data / "benchmarks" / f"{name}.dat.gz"
        itemsets, seconds = measure(path, min_count, arguments.repeats)
        ours, *peers = seconds.values()
        ratios.append(min(peers) / ours)
        times = " | ".join(f"{each:.3f}" for each in seconds.values())
        print(f"| {name} | {min_count} | {itemsets:,} | {times} | {ratios[-1]:.2f} |", flush=True)
    print(
        f"\nGeometric mean speed-up over the fastest peer: {statistics.geometric_mean(ratios):.2f}"
    )


if __name__ == "__main__":
    main()
