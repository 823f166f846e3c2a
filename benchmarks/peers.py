"""Each miner from the table `lines` to the table `found`, with the best plumbing that we know."""

import gc
import time
from collections.abc import Callable
from contextlib import contextmanager

import duckdb
import numpy as np
import pyarrow as pa

Connection = duckdb.DuckDBPyConnection
# A miner may return the seconds that its kernel took, without the plumbing.
Miner = Callable[[Connection, int], float | None]


def with_basketry(connection: Connection, min_count: int) -> None:
    import basketry

    basketry.Workspace(connection).mine("lines", min_count=min_count)
    connection.execute("create table found as select items, count from basketry.lines_itemsets")


def with_pyfim(algorithm: str) -> Miner:
    def mine(connection: Connection, min_count: int) -> float:
        import fim

        with collector_off():
            # Without an empty basket, pyfim omits an item that is in every basket.
            baskets = [*basket_lists(connection), []]
            started = time.perf_counter()
            found = getattr(fim, algorithm)(baskets, supp=-min_count, report="a")
            kernel = time.perf_counter() - started
            store(connection, [items for items, _ in found], [count for _, count in found])
            del baskets, found
        return kernel

    return mine


def with_rusket(algorithm: str) -> Miner:
    def mine(connection: Connection, min_count: int) -> None:
        # Its kernels take a sparse matrix and a count. Its public functions take a share, lose
        # itemsets that sit on it, and are slower.
        from rusket import _rusket

        items, starts, codes = sparse_rows(connection, min_count)
        kernel = getattr(_rusket, f"{algorithm}_from_csr")
        counts, offsets, members = kernel(starts, codes, len(items), min_count, None)
        lists = pa.ListArray.from_arrays(np.asarray(offsets, np.int32), items[members])
        store(connection, lists, np.asarray(counts, np.int64))

    return mine


def with_mlxtend(connection: Connection, min_count: int) -> None:
    with collector_off():
        found, baskets = mlxtend_itemsets(connection, min_count)
        counts = np.rint(found["support"].to_numpy() * baskets).astype(np.int64)
        store(connection, list(map(list, found["itemsets"])), counts)


def mlxtend_itemsets(connection: Connection, min_count: int):
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth

    items, starts, codes = sparse_rows(connection, min_count)
    baskets = len(starts) - 1
    onehot = np.zeros((baskets, len(items)), bool)
    onehot[np.repeat(np.arange(baskets), np.diff(starts)), codes] = True
    frame = pd.DataFrame(onehot, columns=items, copy=False)
    # Half a basket lower, since it loses itemsets that sit exactly on a threshold.
    return fpgrowth(frame, (min_count - 0.5) / baskets, use_colnames=True), baskets


def with_efficient_apriori(connection: Connection, min_count: int) -> None:
    from efficient_apriori import itemsets_from_transactions

    with collector_off():
        baskets = basket_lists(connection)
        levels, _ = itemsets_from_transactions(baskets, (min_count - 0.5) / len(baskets), 64)
        found = {items: count for level in levels.values() for items, count in level.items()}
        store(connection, list(found), list(found.values()))


FAST_MINERS: dict[str, Miner] = {
    "basketry": with_basketry,
    "pyfim fpgrowth": with_pyfim("fpgrowth"),
    "pyfim eclat": with_pyfim("eclat"),
    "rusket fpgrowth": with_rusket("fpgrowth"),
    "rusket eclat": with_rusket("eclat"),
}
SLOW_MINERS: dict[str, Miner] = {
    "mlxtend": with_mlxtend,
    "efficient-apriori": with_efficient_apriori,
}


@contextmanager
def collector_off():
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def basket_lists(connection: Connection) -> list[list[int]]:
    rows = connection.execute("select list(item) from lines group by tid").fetchall()
    return [basket for (basket,) in rows]


def sparse_rows(connection: Connection, min_count: int) -> tuple[np.ndarray, ...]:
    """The frequent items, and the baskets of their positions as a compressed sparse matrix."""
    connection.execute(
        "create temp table frequent as select item, (row_number() over () - 1)::integer as code "
        f"from (select item from lines group by item having count(*) >= {min_count})"
    )
    items = connection.execute("select item from frequent order by code").fetchnumpy()["item"]
    query = "select list(code) from lines join frequent using (item) group by tid"
    lists = connection.sql(query).to_arrow_table().column(0).combine_chunks()
    connection.execute("drop table frequent")
    return items, lists.offsets.to_numpy().astype(np.int32), lists.values.to_numpy()


def store(connection: Connection, itemsets, counts) -> None:
    if not isinstance(itemsets, pa.Array):
        itemsets = pa.array(itemsets, pa.list_(pa.int64()))
    table = pa.table({"items": itemsets, "count": pa.array(counts, pa.int64())})
    connection.from_arrow(table).create("found")
