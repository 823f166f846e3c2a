"""Itemsets and rules as the pandas frames that mlxtend makes."""

import pandas as pd
from duckdb import DuckDBPyRelation

from basketry.engine.templates import identifier

# Each of mlxtend's columns, in its order, and what it is made from.
ITEMSET_COLUMNS = {"support": "support", "itemsets": "items"}
RULE_COLUMNS = {
    "antecedents": "antecedent",
    "consequents": "consequent",
    "antecedent support": "antecedent_support",
    "consequent support": "consequent_support",
    **{name: name for name in ("support", "confidence", "lift")},
    # The share of baskets with no unknown value, which is all of them.
    "representativity": "1::double",
    **{name: name for name in ("leverage", "conviction", "zhangs_metric", "jaccard")},
    **{name: name for name in ("certainty", "kulczynski")},
}
SETS = ("itemsets", "antecedents", "consequents")


def mlxtend_frames(
    itemsets: DuckDBPyRelation, rules: DuckDBPyRelation | None, by: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    group = {by: str(identifier(by))} if by else {}
    first = _frame(itemsets, group | ITEMSET_COLUMNS, [*group.values(), "length", "items"])
    if rules is None:
        return first, pd.DataFrame(columns=list(group | RULE_COLUMNS))
    order = [*group.values(), "antecedent", "consequent"]
    return first, _frame(rules, group | RULE_COLUMNS, order)


def _frame(rows: DuckDBPyRelation, columns: dict[str, str], order: list[str]) -> pd.DataFrame:
    ordered = rows.order(", ".join(f"{column} asc" for column in order))
    named = ordered.select(", ".join(f"{v} as {identifier(name)}" for name, v in columns.items()))
    frame: pd.DataFrame = named.df()
    for name in set(SETS) & set(columns):
        # tolist() gives Python's own ints and strings, not NumPy's.
        frame[name] = pd.Series([frozenset(each.tolist()) for each in frame[name]], dtype=object)
    return frame
