"""Harmless itemsets that are hidden too, so that a low lift no longer singles out a secret."""

from basketry.engine.templates import Table
from basketry.hiding.patterns import Pattern
from basketry.hiding.setup import Target
from basketry.hiding.survey import Survey


def choose_decoys(
    original: Survey, targets: list[Target], protected: Table, per_secret: int
) -> list[Pattern]:
    """Decoys for each secret that would stand among the lowest lifts under the threshold.

    A decoy is on the border, so that no other itemset is lost with it. Of those whose lift would
    end as low as the secret's, it is the one that takes the fewest deletions.
    """
    border = original.negative_border()
    secrets = sorted(
        original.lift(each.items, each.limit)
        for each in targets
        if len(each.items) > 1 and 0 < each.limit < original.min_count
    )
    if border is None or not secrets:
        return []
    bystanders = [original.lift(items, count) for items, count in border if len(items) > 1]
    noticed_up_to = sorted(secrets + bystanders)[len(secrets) - 1]
    typical_limit = original.min_count - original.band // 2
    candidates = [
        (original.lift(items, typical_limit), items)
        for (items,) in original.engine.rows(
            f"select items::varchar[] from {protected} where is_border and length > 1 "
            "order by count asc, id asc"
        )
    ]
    candidates = [each for each in candidates if each[0] <= noticed_up_to]
    decoys = []
    for lift in secrets:
        for _ in range(min(per_secret, len(candidates)) if lift <= noticed_up_to else 0):
            chosen = next((each for each in candidates if each[0] <= lift), min(candidates))
            candidates.remove(chosen)
            decoys.append(Pattern.of(chosen[1]))
    return decoys
