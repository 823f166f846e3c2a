"""From the steps of a search tree to a query for every itemset."""

from collections import Counter
from dataclasses import dataclass

from basketry.engine.templates import Sql, Table, render
from basketry.mining.spectrum import Spectrum

# Up to this many itemsets, planning is the larger cost, and one recursive stage saves it.
# Past it, a stage for each length keeps the rows narrow and the hash tables small.
MOST_IN_ONE_STAGE = 300_000
# Codes are looked up in a list, which is quicker than a join. But DuckDB copies the list for each
# 2,048 rows, so past this many items, joins win.
MOST_IN_DICTIONARY = 50_000


@dataclass(frozen=True)
class Stage:
    """A CTE of itemsets, whose codes are in the columns item1 to item<width>."""

    name: Sql
    width: int
    query: Sql

    @property
    def values(self) -> dict[str, object]:
        """What a template needs to read it."""
        places = range(1, self.width + 1)
        item_list = [Sql(f"item{place}") for place in places]
        return {"itemsets": self.name, "places": places, "item_list": item_list}


@dataclass(frozen=True)
class Unfolding:
    steps: Table
    items: Table
    spectrum: Spectrum
    flags: bool
    most_in_one_stage: int = MOST_IN_ONE_STAGE
    most_in_dictionary: int = MOST_IN_DICTIONARY

    def query(self) -> Sql:
        """A bracketed query. It does the work each time that it is read."""
        if self.spectrum.total() <= self.most_in_one_stage:
            stages = [every := self._recursive_stage()]
            listings = [self._listing(every, longer=every, padded=True)]
        else:
            stages = self._stages_by_length()
            # The longest have no superset, and find none among their own subsets.
            listings = list(map(self._listing, stages, [*stages[1:], stages[-1]]))
        query = render(
            "mine/unfolded",
            items=self.items,
            stages=[(stage.name, stage.query) for stage in stages],
            listing=Sql(" union all ".join(f"({listing})" for listing in listings)),
        )
        return Sql(f"({query})")

    def _recursive_stage(self) -> Stage:
        name, width = Sql("every_length"), max(1, self.spectrum.longest())
        step = self._unfold(name, self.steps, width)
        return Stage(name, width, Sql(f"{self._root(width)}\nunion all\n{step}"))

    def _stages_by_length(self) -> list[Stage]:
        sizes: Counter[int] = Counter()
        for (length, _), size in self.spectrum.by_length_and_count().items():
            sizes[length] += size
        stages, shorter = [], Sql(f"({self._root(1)})")
        for length, size in sorted(sizes.items()):
            name = Sql(f"length{length}")
            steps = f"(from {self.steps} where {length} between length and length + extensions)"
            stages.append(Stage(name, length, self._unfold(shorter, Sql(steps), length)))
            wider = Sql(f"(select *, {self._blank} as item{length + 1} from {name})")
            shorter = Sql(f"({render('mine/expected', rows=wider, size=size)})")
        return stages

    @property
    def _blank(self) -> int:
        return self.items.rows + 1

    def _root(self, width: int) -> Sql:
        return render("mine/root", places=range(1, width + 1), blank=self._blank)

    def _unfold(self, shorter: Sql, steps: Table | Sql, width: int) -> Sql:
        places, longest = range(1, width + 1), self.spectrum.longest()
        return render("mine/unfold", shorter=shorter, steps=steps, places=places, longest=longest)

    def _listing(self, stage: Stage, longer: Stage, padded: bool = False) -> Sql:
        by_joins = self.items.rows > self.most_in_dictionary
        decoding = {"items": self.items, "by_joins": by_joins, "blank": self._blank}
        template = "mine/decoded_by_joins" if by_joins else "mine/decoded"
        decoded = render(template, **stage.values, **decoding)
        listing = render("mine/listing", decoded=decoded, padded=padded, **stage.values)
        if not self.flags:
            return Sql(f"select * exclude (is_full) from ({listing})")
        subsets = render("mine/full_subsets", **longer.values, **decoding)
        return render("count/flags", listing=Sql(f"({listing})"), subsets=subsets)
