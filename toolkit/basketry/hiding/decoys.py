"""Harmless itemsets that are hidden too, so that a low lift no longer singles out a secret."""

from bisect import bisect_right, insort

from basketry.engine.templates import Table
from basketry.hiding.patterns import Pattern
from basketry.hiding.setup import Target
from basketry.hiding.survey import Survey

# How far down the ranking a partner is assumed to read. Further costs more decoys.
SUSPECTS_PER_SECRET = 2


def choose_decoys(
    original: Survey, targets: list[Target], protected: Table, per_secret: int
) -> list[Pattern]:
    """Decoys that put `per_secret` harmless itemsets ahead of each secret, by lowest lift.

    Itemsets that are under the threshold anyway count first. A decoy is on the border, so that no
    other itemset is lost with it, and is the one that takes the fewest deletions.
    """
    border = original.negative_border()
    secrets = sorted(
        original.lift(each.items, each.limit)
        for each in targets
        if len(each.items) > 1 and 0 < each.limit < original.min_count
    )
    if border is None or not secrets:
        return []
    harmless = sorted(original.lift(items, count) for items, count in border if len(items) > 1)
    typical_limit = original.min_count - original.band // 2
    candidates = [
        (original.lift(items, typical_limit), items)
        for (items,) in original.engine.rows(
            f"select items::varchar[] from {protected} where is_border and length > 1 "
            "order by count asc, id asc"
        )
    ]
    decoys = []
    for place, lift in enumerate(secrets, start=1):
        ahead = bisect_right(harmless, lift)
        if place + ahead > SUSPECTS_PER_SECRET * len(secrets):
            break
        for chosen in [each for each in candidates if each[0] <= lift][
            : max(0, per_secret * place - ahead)
        ]:
            candidates.remove(chosen)
            insort(harmless, chosen[0])
            decoys.append(Pattern.of(chosen[1]))
    return decoys
