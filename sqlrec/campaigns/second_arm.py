"""`--against`: the model that gives the control its lists."""

from copy import copy
from dataclasses import replace

from sqlrec.engines import types
from sqlrec.errors import SettingsError, StateError
from sqlrec.evaluation.by_time import TimeSplitter
from sqlrec.migrations import is_current
from sqlrec.models import Method, phases
from sqlrec.models.fit import Fit
from sqlrec.models.predictors import NoPredictor
from sqlrec.models.rankers import RANKERS
from sqlrec.schema import fits, readings
from sqlrec.schema.ids import id_types
from sqlrec.schema.origin import LEDGER


def model_named(live: fits.StoredModel, name: str) -> fits.StoredModel:
    return _plain(live, name) if name in TimeSplitter.plain_lists else _of_schema(live, name)


def _plain(live: fits.StoredModel, ranker: str) -> fits.StoredModel:
    """It is fitted to the data as it is now, under the live model's rules, in scratch tables."""
    offer = "any" if RANKERS[ranker].offers_only_repeats else live.fit.offer
    fit = Fit(
        Method(NoPredictor(), replace(live.method.ranking, ranker=ranker, offer=offer)), live.fit.schema
    )
    model = replace(live, fit=readings.with_readings(live.engine, fit, None), tables={})
    return model.fitted(model.build(), phases.OF_A_TRIAL)


def _of_schema(live: fits.StoredModel, schema: str) -> fits.StoredModel:
    engine = copy(live.engine)  # One session, so the two share their scratch tables.
    engine.schema = schema
    if LEDGER not in engine.relations():
        raise SettingsError(
            f"--against takes {', '.join(TimeSplitter.plain_lists)}, or a schema with a model in this "
            f"database. There is no such schema {schema!r}."
        )
    if not is_current(engine):
        raise StateError(f"The schema {schema} is from an older sqlrec. Run `sqlrec migrate` on it.")
    engine.begin_reading()
    ours, theirs = (id_types(each) for each in (live.engine, engine))
    if any(types.family(ours[side]) != types.family(theirs[side]) for side in ours):
        raise StateError(f"The ids in {schema} are of other types than those in {live.engine.schema}.")
    return fits.require_model(engine)
