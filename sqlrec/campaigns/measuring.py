"""Asks the database for the arms' sizes and moments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from sqlrec.compiler import Scope, Source, Subquery
from sqlrec.engines import Engine
from sqlrec.estimators.experiments import Arm
from sqlrec.messages import DAY
from sqlrec.models import method_named
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, without_ignored
from sqlrec.models.rankers import Next
from sqlrec.result import Row
from sqlrec.schema import fits, readings, rules
from sqlrec.schema.data import logs_in_use

USUAL_HORIZON = "14d"
MEASURES = ("buyers", "events", "listed_items", "amount")
# The time before a campaign is eight weeks, or four horizons if that is more.
_LEAST_BEFORE, _HORIZONS_BEFORE = 56 * DAY, 4
_PERIOD = {"period": "int", "opens": "double", "closes": "double"}

# By measure, and then by arm. A log with no amounts has no such measure.
Moments = dict[str, dict[str, Arm]]


@dataclass(frozen=True)
class Log:
    """The data as it is now, read as the live model reads it."""

    engine: Engine
    scope: Scope
    arrivals: Row

    @classmethod
    def of(cls, engine: Engine, live: Model | None) -> Self:
        method = live.method if live else method_named(Next.name, {})
        schema = live.fit.schema if live else rules.schema_facts(engine, method)
        fit = readings.with_readings(engine, Fit(method, schema), None)
        whole = fits.scope_of_data(engine)
        scope = without_ignored(whole, fit, live.tables.get("ignored_items") if live else None)
        has_events = "events" in logs_in_use(engine)
        has_amounts = has_events and engine.has_rows(whole.read("events"), "amount is not null")
        scope = scope.with_values(**fit.constants, has_events=has_events, has_amounts=has_amounts)
        return cls(engine, scope, engine.fetch(whole.select("arrivals"))[0])

    def sizes(self, exposed: Source, horizon: float) -> Row:
        """A log's last row comes a little before the end of the time that it covers."""
        present, latest = self.arrivals.present, self.arrivals.latest or 0
        until = min(present, latest + min(DAY, horizon / 7))
        scope = self.scope.with_values(trial_start=None, horizon_seconds=horizon, known_until=until)
        sizes: Row = self.engine.fetch(scope.select("arm_sizes", exposed=exposed))[0]
        return sizes

    def moments(
        self, exposed: Source, horizons: Sequence[float], start: float | None = None
    ) -> list[Moments]:
        """For each horizon. With a `start`, every user's time begins then."""
        before = max(_LEAST_BEFORE, _HORIZONS_BEFORE * max(horizons))
        periods = [(0, -before, 0.0), *((number, 0.0, each) for number, each in enumerate(horizons, 1))]
        scope = self.scope.bind(exposed=exposed, periods=Subquery(self.engine.dialect.rows(_PERIOD, periods)))
        found: list[Moments] = [defaultdict(dict) for _ in horizons]
        with self.engine.scratch_space():
            scope = scope.with_values(trial_start=start)
            for name in ("campaign_users", "exposed_lines"):
                scope = scope.bind(**{name: self.engine.prepared(scope.select(name))})
            rows = self.engine.fetch(scope.select("arm_moments"))
        for row in rows:
            found[row.period - 1][row.measure][row.arm] = Arm(*(row[each.name] for each in fields(Arm)))
        return list(map(dict, found))
