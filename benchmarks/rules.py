"""Rules from a table to a table, beside pyfim and mlxtend. Prints Markdown."""

import argparse
import os
import statistics
import time
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from peers import basket_lists, collector_off, mlxtend_itemsets

import basketry

CASES = [("bms2", 78, 60), ("retail", 124, 50), ("t10i4d100k", 100, 75), ("mushroom", 2031, 90)]
CASES += [("chess", 2557, 95)]
COLUMNS = "antecedent, consequent, count, confidence, lift"


def with_basketry(connection, min_count: int, percent: int, max_consequent: int | None = None):
    options = {"min_confidence": f"{percent}%", "max_consequent": max_consequent}
    basketry.Workspace(connection).mine("lines", min_count=min_count, **options)
    connection.execute(f"create table found as select {COLUMNS} from basketry.lines_rules")


def with_basketry_single(connection, min_count: int, percent: int):
    with_basketry(connection, min_count, percent, max_consequent=1)


def with_pyfim(connection, min_count: int, percent: int):
    import fim

    with collector_off():
        baskets = [*basket_lists(connection), []]
        # Mode "o" takes the support of the whole rule. A hair less keeps rules on the threshold.
        options = {"supp": -min_count, "conf": percent - 1e-9, "zmin": 2, "mode": "o"}
        found = fim.fpgrowth(baskets, target="r", report="acl", **options)
        store(connection, *([rule[at] for rule in found] for at in (1, 0, 2, 3, 4)))


def with_mlxtend(connection, min_count: int, percent: int):
    from mlxtend.frequent_patterns import association_rules

    with collector_off():
        itemsets, baskets = mlxtend_itemsets(connection, min_count)
        rules = association_rules(itemsets, min_threshold=percent / 100 - 1e-11)
        sides = (list(map(list, rules[side])) for side in ("antecedents", "consequents"))
        counts = np.rint(rules["support"] * baskets)
        store(connection, *sides, counts, rules["confidence"], rules["lift"])


def store(connection, *columns) -> None:
    table = pa.table(dict(zip(COLUMNS.split(", "), map(pa.array, columns), strict=True)))
    connection.from_arrow(table).create("found")


def race(connection, miners, min_count: int, percent: int, repeats: int) -> str:
    seconds, sizes = {miner: [] for miner in miners}, set()
    for _ in range(repeats):
        for miner in miners:
            started = time.perf_counter()
            miner(connection, min_count, percent)
            seconds[miner].append(time.perf_counter() - started)
            sizes.update(connection.execute("select count(*) from found").fetchall())
            connection.execute("drop table found; drop schema if exists basketry cascade")
    if len(sizes) != 1:
        raise SystemExit(f"The miners disagree on the number of rules: {sizes}")
    ours, theirs = map(statistics.median, seconds.values())
    return f"{sizes.pop()[0]:,} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("BASKETRY_DATA"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("set BASKETRY_DATA or --data to the folder of public data")
    print("| data | count | confidence | one-item rules | basketry | pyfim | speed-up ", end="")
    print("| all rules | basketry | mlxtend | speed-up |\n" + "|---" * 11 + "|")
    for name, *thresholds in CASES:
        connection = duckdb.connect()
        path = arguments.data / "benchmarks" / f"{name}.dat.gz"
        basketry.Workspace(connection).load(path, name="loaded").lines.create("lines")
        single = race(
            connection, [with_basketry_single, with_pyfim], *thresholds, arguments.repeats
        )
        every = race(connection, [with_basketry, with_mlxtend], *thresholds, arguments.repeats)
        print(f"| {name} | {thresholds[0]} | {thresholds[1]}% | {single} | {every} |", flush=True)


if __name__ == "__main__":
    main()
