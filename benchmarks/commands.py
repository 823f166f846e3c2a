"""Every command on generated data of two sizes, from Python and as a process. Prints Markdown."""

import argparse
import logging
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import basketry
from basketry.hiding.methods import METHOD_NAMES

SHAPE = {"items": 1_000, "mean_length": 10}
SUPPORT = {"min_support": "0.2%"}
RULES = SUPPORT | {"min_confidence": "30%"}
SECRETS = {"sensitive": "secrets.txt", **SUPPORT, "seed": 1}
FORMATS = ("csv", "csv.gz", "parquet", "jsonl", "dat")
DRAW = (
    "select items from basketry.generated_itemsets where length = 2 order by hash(items) limit 10"
)

# A label, a command, its arguments and its options. Later steps use what earlier ones made.
STEPS = [
    *((f"export {kind}", "export", ["generated", f"lines.{kind}"], {}) for kind in FORMATS),
    *((f"load {kind}", "load", [f"lines.{kind}"], {"replace": True}) for kind in FORMATS),
    ("drop the load", "drop", ["lines"], {}),
    ("count", "count", ["generated"], SUPPORT),
    ("mine --top", "mine", ["generated"], {"top": 2000}),
    ("mine --closed", "mine", ["generated"], SUPPORT | {"closed": True}),
    ("mine --maximal", "mine", ["generated"], SUPPORT | {"maximal": True}),
    ("mine --by", "mine", ["sales"], {"min_support": "0.5%", "by": "store"}),
    ("mine with rules", "mine", ["generated"], RULES),
    ("itemsets", "itemsets", ["generated"], {"closed": True, "limit": 20}),
    ("rules", "rules", ["generated"], {"limit": 20}),
    ("rules, tested", "rules", ["generated"], {"max_p": "1%", "non_redundant": True}),
    ("recommend", "recommend", ["generated"], {"baskets": "generated"}),
    ("noise", "noise", ["generated"], {"rate": "10%"}),
    ("forecast", "forecast", ["generated"], SUPPORT | {"rate": "10%"}),
    ("recover", "recover", ["generated_noisy"], SUPPORT | {"rate": "10%"}),
    ("study", "study", ["generated"], {"rates": "0,10%,30%", "supports": "1%,0.2%"}),
    *((f"hide {name}", "hide", ["generated"], SECRETS | {"method": name}) for name in METHOD_NAMES),
    ("verify", "verify", ["generated_hidden"], {"sensitive": "secrets.txt", **SUPPORT}),
    ("report", "report", ["generated"], {"out": "report.html"}),
]
VIEW_QUERIES = {
    "itemsets view": "from basketry.generated_itemsets where is_closed order by count limit 20",
    "rules view": "from basketry.generated_rules order by lift desc limit 20",
    "rule tests view": "from basketry.generated_rule_tests order by p_holm limit 20",
    "forecast view": "from basketry.generated_forecast_itemsets order by probability limit 20",
    "recovery view": "from basketry.generated_noisy_recovery order by estimate desc limit 20",
}


def timed(action, *arguments, **options) -> float:
    started = time.perf_counter()
    result = action(*arguments, **options)
    if hasattr(result, "materialize"):
        result.materialize()
    return time.perf_counter() - started


def in_python(baskets: int, chosen: str) -> dict[str, float]:
    with basketry.Workspace("baskets.duckdb") as workspace:
        seconds = {"generate": timed(workspace.generate, baskets=baskets, **SHAPE)}
        workspace.sql("create table sales as select *, tid % 20 as store from basketry.generated")
        workspace.mine("generated", **RULES)
        with open("secrets.txt", "w") as file:  # noqa: PTH123
            file.writelines(f"{a},{b}\n" for ((a, b),) in workspace.sql(DRAW).fetchall())
        for label, command, arguments, options in STEPS:
            if chosen in label:
                seconds[label] = timed(getattr(workspace, command), *arguments, **options)
        for label, query in VIEW_QUERIES.items() if not chosen else ():
            seconds[label] = timed(workspace.sql, query)
    return seconds


def as_process(command: str, arguments: list[str], options: dict) -> float:
    words = [sys.executable, "-m", "basketry", command, *arguments]
    for name, value in options.items():
        words += ["--" + name.replace("_", "-"), *[str(value)] * (value is not True)]
    return timed(subprocess.run, words, check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baskets", type=int, default=20_000, help="the smaller size")
    parser.add_argument("--only", default="", help="steps whose label holds this")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as small_folder, TemporaryDirectory() as large_folder:
        os.chdir(small_folder)
        small = in_python(arguments.baskets, arguments.only)
        whole = {label: as_process(*call) for label, *call in STEPS if label in small}
        os.chdir(large_folder)
        large = in_python(10 * arguments.baskets, arguments.only)
        os.chdir("..")
    print("| step | small, process | small, Python | large, Python | growth |\n" + "|---" * 5 + "|")
    for label in small:
        process = f"{whole[label]:.2f}" if label in whole else ""
        growth = large[label] / small[label]
        print(f"| {label} | {process} | {small[label]:.2f} | {large[label]:.2f} | {growth:.1f} |")


if __name__ == "__main__":
    main()
