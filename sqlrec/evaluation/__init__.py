"""Measures methods on data that they have not seen."""

from collections.abc import Sequence

from sqlrec.engines import Engine
from sqlrec.evaluation.by_time import TimeSplitter
from sqlrec.evaluation.of_ratings import RatingSplitter
from sqlrec.evaluation.splitter import Splitter
from sqlrec.evaluation.splitting import Splitting
from sqlrec.models.fit import Fit
from sqlrec.models.model import without_ignored
from sqlrec.schema.fits import scope_of_data


def splitter_for(engine: Engine, fits: Sequence[Fit], splitting: Splitting, by_time: bool) -> Splitter:
    """It cuts one consistent copy of the data."""
    scope = scope_of_data(engine)
    # What all of them ignore is not held out either.
    if len({fit.method.ranking.ignore for fit in fits}) == 1:
        scope = without_ignored(scope, fits[0])
    rows = engine.prepared(scope.select("interactions" if by_time else "current_ratings"))
    return (TimeSplitter if by_time else RatingSplitter)(engine, rows, splitting, fits)
