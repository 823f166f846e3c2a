"""Rules as a directed graph: each item on the left points to its rule, and that to the right."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from basketry.engine.errors import UsageError
from basketry.engine.session import Engine
from basketry.engine.templates import Sql
from basketry.outputs.values import batches, plain_columns
from basketry.outputs.words import joined, printable

SIDES = ("antecedent", "consequent")
# What every node has. A column of the same name gets a prefix.
OWN_KEYS = ("kind", "label")
TYPES = {"BIGINT": "long", "INTEGER": "long", "DOUBLE": "double", "BOOLEAN": "boolean"}


def write_graph(engine: Engine, query: Sql, path: Path) -> None:
    if not {*SIDES, "confidence"} <= set(engine.columns(query)):
        raise UsageError(
            "A .graphml file holds rules only. Export a view such as NAME_rules, or write .csv."
        )
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in _document(engine, plain_columns(engine, query)))


def _document(engine: Engine, query: Sql) -> Iterator[str]:
    columns = engine.columns(query)
    measures = [name for name in columns if name not in SIDES]
    keys = [(name, "string") for name in OWN_KEYS]
    keys += [("by_" * (n in OWN_KEYS) + n, TYPES.get(columns[n], "string")) for n in measures]
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for place, (name, kind) in enumerate(keys):
        named = quoteattr(printable(name))
        yield f'<key id="d{place}" for="node" attr.name={named} attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    ids: dict[str, str] = {}
    for number, values in enumerate(batches(engine, query), 1):
        row, rule = dict(zip(columns, values, strict=True)), f"rule{number}"
        left, right = (row[side] for side in SIDES)
        for item in (*left, *right):
            if item not in ids:
                ids[item] = f"item{len(ids) + 1}"
                yield _node(ids[item], ["item", item])
        label = f"{joined(left)} => {joined(right)}"
        yield _node(rule, ["rule", label, *(row[name] for name in measures)])
        yield from (f'<edge source="{ids[item]}" target="{rule}"/>' for item in left)
        yield from (f'<edge source="{rule}" target="{ids[item]}"/>' for item in right)
    yield "</graph>\n</graphml>"


def _node(name: str, values: list[object]) -> str:
    data = (
        f'<data key="d{place}">{_text(value)}</data>'
        for place, value in enumerate(values)
        if value is not None
    )
    return f'<node id="{name}">{"".join(data)}</node>'


def _text(value: object) -> str:
    if isinstance(value, float):
        # The spelling that both Java's and Python's readers take.
        return repr(value).replace("inf", "Infinity")
    return str(value).lower() if isinstance(value, bool) else escape(printable(str(value)))
