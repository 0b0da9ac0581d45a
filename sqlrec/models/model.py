"""A fit with its tables and its data: the scope in which it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from sqlrec.compiler import Scope, Source, Subquery
from sqlrec.engines import Engine
from sqlrec.engines.dialects import Dialect
from sqlrec.execution.build import Build
from sqlrec.execution.predictions import predicted
from sqlrec.models import ranges
from sqlrec.models.fit import Fit
from sqlrec.models.method import Method
from sqlrec.models.phases import Phases
from sqlrec.models.rankers import Prediction
from sqlrec.tracking import as_one_fit, divided

Sources = Mapping[str, Source]


def data_scope(dialect: Dialect, data: Sources) -> Scope:
    """Where the data has no `events` or no `users`, they have no rows, and the ratings' types of ids."""
    scope = Scope(dialect).bind(**data)
    absent = {"events", "users"} - data.keys()
    return scope.bind(**{name: Subquery(scope.select(f"no_{name}")) for name in absent})


def scope_of(dialect: Dialect, fit: Fit, data: Sources, tables: Sources) -> Scope:
    """The data that this fit reads, and its tables. It has no constants yet."""
    is_read = {"events": fit.method.reads_events, "users": fit.ranker.of_events}
    scope = data_scope(dialect, {name: source for name, source in data.items() if is_read.get(name, True)})
    scope = without_ignored(scope, fit, tables.get("ignored_items"))
    if fit.has_ranges:
        described = Subquery(data_scope(dialect, data).select("user_cells"))
        scope = scope.bind(range_rows=ranges.rows(fit.schema.ranges, dialect), described_users=described)
    # By no column's name but the id's, so that the others may change under a view.
    scope = scope.bind(users=Subquery(scope.select("user_cells")))
    if excluded := [select(dialect) for select in fit.schema.exclusions]:
        scope = scope.bind(exclusions=Subquery(" union all ".join(excluded)))
    return scope.with_stored(tables)


def without_ignored(scope: Scope, fit: Fit, stored: Source | None = None) -> Scope:
    """Until a fit has stored the ignored items, they are found in the data."""
    if not fit.method.ranking.ignore:
        return scope
    found = Subquery(scope.with_values(**fit.method.ranking.constants(fit.schema)).select("items_to_ignore"))
    reading = Scope(scope.dialect).bind(ignored_items=stored or found)
    names = scope.bound.keys() & {"ratings", "current_ratings", "events", "items"}
    kept = {name: Subquery(reading.select("unignored", logged=scope.bound[name])) for name in names}
    return scope.bind(items_to_ignore=found, **kept)


def basket_data(dialect: Dialect, fit: Fit, items: Source, user: str) -> Sources:
    """The data of a `user` who took only these items, in this order, or gave each the top rating."""
    goal = next(iter(fit.method.ranking.goal_kinds()), None)  # What is in the basket counts as had.
    scope = Scope(
        dialect, {"requests": items}, {**fit.constants, "basket_user": lambda _: user, "basket_kind": goal}
    )
    ratings = f"select * from {scope.read('basket_ratings')} where {not fit.method.reads_events}"
    return {
        "events": Subquery(scope.select("basket_events")),
        "ratings": Subquery(ratings),
        "users": Subquery(f"select {user} as user_id where false"),
    }


def from_item(source: Source) -> str:
    return source if isinstance(source, str) else f"({source.sql})"


@dataclass(frozen=True)
class Model:
    engine: Engine
    fit: Fit
    data: Sources  # Answers read these as they are now.
    tables: Sources  # By their stored names.

    @property
    def method(self) -> Method:
        return self.fit.method

    def scope(self) -> Scope:
        return self.build().scope

    def build(self, prefix: str | None = None) -> Build[Fit]:
        scope = scope_of(self.engine.dialect, self.fit, self.data, self.tables)
        return Build(self.engine, scope, self.fit, prefix)

    def fitted(self, build: Build[Fit], phases: Phases) -> Self:
        with as_one_fit():
            for phase in divided(list(phases), list(phases.values())):
                build.run(phase(build.fit))
        return replace(self, fit=build.fit, tables=build.tables)

    def with_data(self, **data: Source) -> Self:
        return replace(self, data={**self.data, **data})

    def narrowed(self, condition: str, *tables: str) -> Self:
        """Only some users' data, and their rows of these tables."""
        data, kept = dict(self.data), dict(self.tables)
        for sources, names in ((data, ("ratings", "events", "users")), (kept, tables)):
            for name in filter(sources.get, names):
                sources[name] = Subquery(
                    f"select * from {from_item(sources[name])} as whole where {condition}"
                )
        return replace(self, data=data, tables=kept)

    def answering(self, requests: Source | None = None) -> Build[Fit]:
        """A batch, for the users in a table or for everybody."""
        build = self.build().bind("requests", requests) if requests else self.build()
        return build.run([self.fit.targets("requests" if requests else None)])

    def predictor_alone(self) -> Self:
        """It answers for whoever has ratings, whatever the ranker makes of them."""
        return replace(self, fit=self.fit.ranked(ranker=Prediction.name))

    def predicted(self, requests: str, others: Sequence[Method] = ()) -> tuple[Build[Fit], list[Scope]]:
        """A scope in which `requested_predictions` is ready, or one for each method that shares this fit."""
        alone, predictor = self.predictor_alone(), self.method.predictor
        build = alone.answering(requests).run(predictor.holding())
        fits = (replace(self.fit, method=each).ranked(ranker=Prediction.name) for each in others)
        scopes = [build.scope.with_values(**{**fit.constants, **build.base.values}) for fit in fits] or [
            build.scope
        ]
        cost = partial(predictor.rows_per_user, self.fit)
        with self.engine.multiplying():
            return build, predicted(
                build.batch(), self.fit, scopes, cost, self.fit.traits.compared_when_asked
            )
