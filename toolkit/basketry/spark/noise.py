"""Losing lines on the cluster, by the same coins as on one machine."""

import os
from fractions import Fraction
from functools import partial

from basketry.engine.catalog import Catalog, Entry
from basketry.engine.errors import InputError, UsageError
from basketry.engine.names import refuse_loss
from basketry.engine.session import Engine
from basketry.engine.templates import Sql
from basketry.inputs.lines import Lines, Source, claim_name, store
from basketry.noise.sampling import coins, noise_parameters, require_survivors, sample
from basketry.spark.cluster import Place, open_rows, spark_errors
from basketry.spark.parts import shuffled, summary_of
from basketry.spark.request import SparkRequest


def noise(
    catalog: Catalog,
    on: SparkRequest,
    rate: Fraction,
    seed: int,
    out: str | os.PathLike[str],
    name: str | None,
    overwrite: bool,
) -> Entry:
    engine, folder = catalog.engine, Place.of(out)
    if folder.is_local and os.path.lexists(folder.location):
        raise UsageError(f"{folder.location} exists. Give --out a new folder.")
    name = claim_name(catalog, folder.name if name is None else name, folder.origin, overwrite)
    refuse_loss(catalog, name, overwrite)
    survivors = partial(_survivors, rate, seed)
    with open_rows(engine, on) as (rows, place):
        label = place.name if place else "the source"
        with shuffled(engine, rows, on, label) as parts:
            clean = parts.summary(label)
            engine.stage("Losing lines")
            # Counting first means that a refusal writes nothing.
            kept = parts.total(parts.gather(lambda *part: summary_of(Sql(f"({survivors(*part)})"))))
            require_survivors(kept.size, clean.size, rate)
            engine.stage(f"Writing {folder.name}")
            with spark_errors(InputError, f"Cannot write {out}", "Give --out a new folder."):
                parts.write(survivors, folder.url)
    parameters = noise_parameters(clean.size, rate, False, seed)
    return store(catalog, Source(kept, name, folder.origin, False, parameters, overwrite))


def _survivors(rate: Fraction, seed: int, engine: Engine, lines: Lines) -> Sql:
    return sample(coins(engine, lines, seed), lines.size, rate, exact=False)
