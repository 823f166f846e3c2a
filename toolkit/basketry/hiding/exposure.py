"""How well a release stands up to a partner who looks just under the threshold."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from basketry.hiding.survey import Survey

COLUMNS = {
    "check_name": "varchar",
    "listed": "bigint",
    "sensitive": "bigint",
    "share": "double",
    "is_exposed": "boolean",
    "detail": "varchar",
}
# A list that is more sensitive than this gives the partner good guesses.
TELLING_SHARE = Fraction(1, 3)
# Among all the lists that could be drawn, one with fewer secrets than this stands out by chance.
TELLING_NUMBER = 8


class Check(NamedTuple):
    name: str
    listed: int | None
    sensitive: int | None
    detail: str
    # The counts that the list was drawn from.
    counts: range = range(0)

    @property
    def share(self) -> Fraction:
        return Fraction(self.sensitive or 0, self.listed or 1)

    @property
    def is_exposed(self) -> bool:
        return self.share > TELLING_SHARE

    def row(self) -> tuple[object, ...]:
        verdict = (None, None) if self.listed is None else (float(self.share), self.is_exposed)
        return (self.name, self.listed, self.sensitive, *verdict, self.detail)


def check_release(release: Survey, secrets: set[frozenset[str]]) -> list[Check]:
    border = release.negative_border() if secrets else []
    if border is None:
        reason = "Not checked: there are too many itemsets under the threshold."
        return [Check(name, None, None, reason) for name in ("one_count", "band", "low_lift")]
    listed = Counter(count for _, count in border)
    sensitive = Counter(count for items, count in border if items in secrets)
    top = release.min_count - 1
    at_one_count, in_bands, in_band, sensitive_in_band = [], [], 0, 0
    for count in range(top, top - max(1, min(release.band, top)), -1):
        in_band, sensitive_in_band = in_band + listed[count], sensitive_in_band + sensitive[count]
        which = "Infrequent itemsets whose subsets are all frequent, with a count"
        at_one_count.append(
            Check(
                "one_count",
                listed[count],
                sensitive[count],
                f"{which} of {count}.",
                range(count, count + 1),
            )
        )
        in_bands.append(
            Check(
                "band",
                in_band,
                sensitive_in_band,
                f"{which} from {count} to {top}.",
                range(count, top + 1),
            )
        )
    by_lift = sorted(
        (release.lift(items, count), place, items)
        for place, (items, count) in enumerate(border)
        if len(items) > 1
    )
    lowest = [items for *_, items in by_lift[: len(secrets)]]
    detail = "Those in the whole band with the lowest lift, as many as there are secrets."
    return [
        _worst(at_one_count, obvious=at_one_count[0]),
        _worst(in_bands, obvious=in_bands[-1]),
        Check("low_lift", len(lowest), sum(items in secrets for items in lowest), detail),
    ]


def crowded_counts(release: Survey, secrets: set[frozenset[str]]) -> set[int]:
    """The counts at which secrets happen to make up a telling part of some list."""
    checks = check_release(release, secrets)
    # Anyone would look one under the threshold, however few the secrets there.
    obvious = range(release.min_count - 1, release.min_count)
    exposed = [check for check in checks if check.is_exposed]
    telling = [c for c in exposed if c.counts == obvious or (c.sensitive or 0) >= TELLING_NUMBER]
    return {count for check in telling for count in check.counts}


def _worst(lists: Iterable[Check], obvious: Check) -> Check:
    telling = [each for each in lists if (each.sensitive or 0) >= TELLING_NUMBER]
    return max([obvious, *telling], key=lambda each: each.share)
