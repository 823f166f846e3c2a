"""A mining's results in the oracle's form, and a few baskets that many tests share."""

BASKETS = [["a", "b"], ["a", "b", "c"], ["a"], ["c"]]
# What is frequent in BASKETS at a minimum count of 2.
FREQUENT = {("a",): 3, ("b",): 2, ("c",): 2, ("a", "b"): 2}


def spelled(words):
    """Baskets of one-letter items: "ab c" is a basket of a and b, and a basket of c."""
    return [list(word) for word in words.split()]


def create_lines(con, table="sales", baskets=BASKETS):
    con.execute(f"create table {table} (tid integer, item varchar)")
    lines = [(tid, item) for tid, basket in enumerate(baskets, 1) for item in basket]
    con.executemany(f"insert into {table} values (?, ?)", lines)


def counts(itemsets):
    """A relation of itemsets as a dict, checking that none is listed twice."""
    rows = itemsets.select("items, count").fetchall()
    found = {tuple(items): count for items, count in rows}
    assert len(found) == len(rows)
    return found


def flagged(itemsets, flag):
    return set(counts(itemsets.filter(flag)))


def rule_counts(rules):
    rows = rules.select("antecedent, consequent, count, antecedent_count, consequent_count")
    rows = rows.fetchall()
    found = {(tuple(left), tuple(right)): tuple(numbers) for left, right, *numbers in rows}
    assert len(found) == len(rows)
    return found


def objects(con):
    """The full name of every table and view."""
    return set(
        con.execute(
            "select database_name, schema_name, table_name from duckdb_tables() union all "
            "select database_name, schema_name, view_name from duckdb_views() where not internal"
        ).fetchall()
    )
