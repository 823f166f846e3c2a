"""Seeded baskets, and a connection whose settings would change careless SQL."""

from random import Random

# Under a collation that ignores case and accents, several of these would be one item.
TEXTS = ["a", "A", "á", "b'", "B'", "x,y"]
NUMBERS = [-1, 2, 9, 10, 11, 2**40]


def random_baskets(seed, items=TEXTS):
    """Some baskets are repeated, which makes ties and itemsets that are not closed."""
    random, baskets = Random(seed), []
    for _ in range(random.randint(5, 12)):
        baskets += [random.sample(items, random.randint(1, 5))] * random.choice([1, 1, 2, 4])
    return baskets


def unsettle(con):
    con.execute("set default_collation = 'nocase.noaccent'; set integer_division = true")
