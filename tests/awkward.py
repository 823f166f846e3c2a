"""Items that a page, a figure or a spreadsheet might take for something other than text."""

ITEMS = [
    "<script>alert(1)</script>",
    "</script>",
    "<!--",
    "<r>a</r>",
    "$x^2$",
    "$\\nonsense{$",
    "=1+1",
    "@SUM(A1)",
    "007",
    "_x0041_",
    "\"double\" & 'single'",
    "{{ 1 + 1 }}",
    "抹茶ラテ",
    "молоко",
    "قهوة",
    "चाय",
]
# Each item with a neighbour, so that all are in rules. Later pairs are commoner.
BASKETS = [ITEMS[at : at + 2] for at in range(0, len(ITEMS), 2) for _ in range(2 + at)]
