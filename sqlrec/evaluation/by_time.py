"""Measures rankers on what users did next. Every test user is ranked over all items."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from sqlrec.compiler import Scope, Source, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import FOR_A_TRIAL
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.build import Build
from sqlrec.execution.lists import list_places
from sqlrec.messages import each_note_once, inform
from sqlrec.models import Method
from sqlrec.models.model import Model, scope_of
from sqlrec.models.predictors import NoPredictor
from sqlrec.models.ranking import Ranking
from sqlrec.schema import fits

PLAIN_LISTS = ("popular", "trending", "again")
_EVENT = "user_id, item_id, occurred_at, kind, quantity, basket_id, rating"


@dataclass(frozen=True)
class Exam:
    """Some users' `known` events, from which lists are made, and the `truths` that those should hold."""

    users: str
    known: str
    truths: str


@dataclass(frozen=True)
class Cut:
    training: str
    exams: list[Exam]


@dataclass
class Outcome:
    """One method's results for one kind of user, on every cut."""

    method: Method
    users: str
    tables: dict[str, str] = field(default_factory=dict)  # Of `event_metrics`, by list.
    coverages: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @property
    def metrics(self) -> str:
        return self.tables["model"]

    def figures_of(self, engine: Engine, name: str) -> dict[str, Any]:
        return engine.fetch(
            Scope(engine.dialect).select("event_figures", own_metrics=self.tables[name])
        ).to_dicts()[0]

    def figures(self, engine: Engine) -> dict[str, Any]:
        plain = {f"{name}_ndcg": self.figures_of(engine, name)["ndcg"] for name in PLAIN_LISTS}
        averages = {"catalogue_coverage": fmean(self.coverages), "seconds": fmean(self.seconds)}
        return {"users": self.users, **self.figures_of(engine, "model"), **plain, **averages}


def every_event(engine: Engine) -> str:
    """One consistent copy of the events and the ratings."""
    return engine.prepared(
        Scope(engine.dialect, fits.data_tables(engine), {"reads_events": True}).select("interactions")
    )


def cuts_of(engine: Engine, events: str, method: Method, splitting: Splitting) -> Iterator[Cut]:
    if not splitting.n:
        raise SettingsError("A ranker is measured by its lists, so -n cannot be 0.")
    fixed = {"salt": f"test {splitting.seed}:", "live_steps": 1, "most_users": LAST_KEY, "reads_events": True}
    scope = Scope(engine.dialect, {"interactions": events}, method.constants({}) | fixed)
    horizon, windows = method.ranking.horizon_seconds(), splitting.windows or 1
    if windows > 1 and not horizon:
        raise SettingsError("--windows are a --horizon apart, so give one, such as --horizon 30d.")
    [totals] = engine.fetch(scope.select("event_totals"))
    if splitting.after is None and (splitting.last or not horizon):
        yield _cut(engine, scope.with_values(split="last" if totals.latest else "random"))
        return
    first = (
        splitting.cut_seconds()
        if splitting.after is not None
        else totals.latest + 1 - windows * (horizon or 0)
    )
    for start in (first + window * (horizon or 0) for window in range(windows)):
        yield _cut(engine, scope.with_values(split="after", cut=start, until=start + (horizon or 1e18)))


def _cut(engine: Engine, scope: Scope) -> Cut:
    split = engine.prepared(scope.select("event_split"))
    training = engine.prepared(scope.select("training_events", event_split=split))
    seen = f"user_id in (select user_id from {split} where part <> 'test')"
    exams = [_exam(engine, scope, split, "known", seen)]
    if scope.values["split"] == "after":
        # Those first seen after the cut are asked for their last step, from their earlier ones.
        is_seen = f"exists (select 1 from {training} as seen where seen.user_id = later.user_id)"
        theirs = f"select {_EVENT} from {split} as later where user_id is not null and not {is_seen}"
        later = scope.bind(interactions=Subquery(theirs)).with_values(split="last")
        exams.append(_exam(engine, scope, engine.prepared(later.select("event_split")), "new", "true"))
    exams = [exam for exam in exams if engine.count(exam.truths)]
    if not (exams and engine.count(training)):
        advice = {
            "after": "Check that events have times on both sides of the cut.",
            "last": "It needs users with events at three times or more; or cut with --after.",
        }.get(scope.values["split"], "It needs users with two items or more.")
        raise SettingsError(f"This split leaves no events to {'train' if exams else 'test'} on. {advice}")
    return Cut(training, exams)


def _exam(engine: Engine, scope: Scope, split: str, users: str, condition: str) -> Exam:
    known = engine.prepared(f"select {_EVENT} from {split} where part <> 'test'")
    return Exam(
        users,
        known,
        engine.prepared(
            f"select * from {scope.bind(event_split=split).read('held_out_items')} where {condition}"
        ),
    )


def _tables(engine: Engine, events: str) -> dict[str, Source]:
    ratings = (
        f"select user_id, item_id, rating, occurred_at as rated_at from {events} where rating is not null"
    )
    logged = f"select * from {events} where rating is null"
    tables = {"ratings": Subquery(ratings), "events": Subquery(logged), "users": fits.no_users(f"({logged})")}
    return {**tables, "items": engine.qualified("items")}


def _fitted(engine: Engine, method: Method, training: str) -> Model:
    if method.by_events:  # Its predictor would change no list.
        method = replace(method, predictor=NoPredictor())
    build = Build(engine, scope_of(engine.dialect, _tables(engine, training), FOR_A_TRIAL), method)
    method.fit(build)
    return Model(engine, method, build.parameters, build.tables)


def run_trials(engine: Engine, methods: Sequence[Method], cuts: Iterator[Cut], n: int) -> list[Outcome]:
    """All are held to the same truths: with repeats if any of them may offer those."""
    outcomes: dict[tuple[str, int], Outcome] = {}
    with each_note_once():
        for number, cut in enumerate(cuts):
            shared = Ranking(ranker="popular", kinds=methods[0].ranking.kinds, goal=methods[0].ranking.goal)
            plain = _fitted(
                engine,
                Method(NoPredictor(), shared, {**methods[0].facts, "has_exclusions": False}),
                cut.training,
            )
            usual = plain.values["offer"]
            offers = [each.ranking.offer or (usual if each.reads_events else "new") for each in methods]
            with_repeats = "any" in offers or all(each.ranker() == "again" for each in methods)
            plain_lists = {
                (name, exam.users): _metrics(
                    _ranking_by(plain, name, with_repeats), exam, with_repeats, n, number
                )[0]
                for name in PLAIN_LISTS
                for exam in cut.exams
            }
            for place, method in enumerate(methods):
                inform(f"Split {number + 1}: {method.written()}")
                started = time.monotonic()
                model = _fitted(engine, method, cut.training)
                seconds = time.monotonic() - started
                for exam in cut.exams:
                    outcome = outcomes.setdefault((exam.users, place), Outcome(method, exam.users))
                    own, coverage = _metrics(model, exam, with_repeats, n, number)
                    outcome.coverages.append(coverage)
                    outcome.seconds.append(seconds)
                    for name, table in {
                        "model": own,
                        **{name: plain_lists[name, exam.users] for name in PLAIN_LISTS},
                    }.items():
                        earlier = (
                            f"select * from {outcome.tables[name]} union all "
                            if name in outcome.tables
                            else ""
                        )
                        outcome.tables[name] = engine.scratch(f"{earlier}select * from {table}")
                for fitted in model.tables.values():
                    engine.discard(str(fitted))
    return [outcomes[key] for key in sorted(outcomes)]


def _ranking_by(plain: Model, ranker: str, with_repeats: bool) -> Model:
    """The plain lists all read the same catalogue."""
    offer = "any" if with_repeats or ranker == "again" else "new"
    return replace(
        plain, method=replace(plain.method, ranking=replace(plain.method.ranking, ranker=ranker, offer=offer))
    )


def _metrics(model: Model, exam: Exam, with_repeats: bool, n: int, number: int) -> tuple[str, float]:
    engine = model.engine
    truths = engine.prepared(f"select * from {exam.truths}{'' if with_repeats else ' where not is_repeat'}")
    batch = model.with_tables(**_tables(engine, exam.known)).batch(truths)
    scope = batch.scope.with_values(n=n, split_number=number)
    lists = list_places(batch, scope)
    listed = engine.count(f"(select distinct item_id from {lists}) as listed")
    coverage = listed / max(engine.count(scope.read("listable_items")), 1)
    return engine.scratch(scope.select("event_metrics", held_out_items=truths, listed=lists)), coverage
