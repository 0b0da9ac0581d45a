"""Fits methods on each split, and measures their predictions and lists."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.evaluation.splits import Exam, Split
from sqlrec.evaluation.splitting import Splitting
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.build import Build
from sqlrec.execution.lists import list_places
from sqlrec.execution.predictions import predicted
from sqlrec.messages import each_note_once, inform, note
from sqlrec.models import Method
from sqlrec.models.model import Model, scope_of
from sqlrec.schema.fits import data_tables, literal_rows, no_users

# Is shown each scope in which `errors` are one method's errors on one split.
Inspect = Callable[[Scope], None]

# A trial measures scores, so it stores nothing that only serves answers or their reasons.
FOR_A_TRIAL = {"store_top": 0, "stores_companions": False, "counts_links": False}

# Ranking by prediction predicts every item, which reads about all the ratings for each user.
_RANKING_WORK = 1e8
_FEWEST_RANKED_USERS = 200
_METRICS = (
    "pairs absolute_error squared_error from_neighbours inside ndcg recall hit_share "
    "popular_ndcg popular_recall popular_hit_share"
).split()


@dataclass
class Outcome:
    """One method's results on every split."""

    method: Method
    given: int | None
    metrics: str  # A scratch table of `user_metrics`.
    coverages: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def figures(self, engine: Engine) -> dict[str, Any]:
        [figures] = engine.fetch(Scope(engine.dialect).select("figures", own_metrics=self.metrics)).to_dicts()
        return {
            **({"given": self.given} if self.given else {}),
            **figures,
            "catalogue_coverage": fmean(self.coverages) if self.coverages else None,
            "seconds": fmean(self.seconds),
        }


def _fit_trial(engine: Engine, method: Method, training: str) -> Model:
    data = {**data_tables(engine), "ratings": training, "users": no_users(engine.qualified("ratings"))}
    if method.reads_events:  # They might give the hidden pairs away.
        data["events"] = Subquery(f"select * from {Scope(engine.dialect, data).read('events')} where false")
    fixed = {**FOR_A_TRIAL, "exclusions": method.facts.get("exclusions", ())}
    build = Build(engine, scope_of(engine.dialect, data, fixed).bind(current_ratings=training), method)
    method.fit(build)
    return Model(engine, method, build.parameters, {**build.tables, **data})


def _errors_of(models: Sequence[Model], hidden: str) -> list[Scope]:
    """For each of some models on the same tables, a scope in which `errors` are its errors."""
    batch = models[0].batch(hidden, for_lists=False)
    scopes = [
        batch.scope.bind(test_part=hidden).with_values(
            **model.values | {"in_batch": True, "by_events": False}
        )
        for model in models
    ]
    return predicted(batch, scopes)


def run_trials(
    engine: Engine,
    methods: Sequence[Method],
    splits: Sequence[Callable[[], Split]],
    splitting: Splitting,
    share: bool = False,
    inspect: Inspect = lambda errors: None,
) -> list[Outcome]:
    """With `share`, settings that need the same fit get one between them, and split its time evenly."""
    nothing = literal_rows(
        engine.dialect, {"split": "int", "user_id": "string"} | dict.fromkeys(_METRICS, "double"), []
    )
    outcomes = {
        given: [Outcome(method, given, engine.scratch(nothing)) for method in methods]
        for given in ([None] if splitting.given is None else splitting.given_counts())
    }
    groups = _sharing(methods) if share else [[place] for place in range(len(methods))]
    with each_note_once():
        for number, make_split in enumerate(splits):
            with engine.scratch_space():
                split = make_split()
                examiner = _Examiner(
                    engine, splitting, number, any(each.ranker() == "prediction" for each in methods), inspect
                )
                for group in groups:
                    inform(f"Split {number + 1} of {len(splits)}: {methods[group[0]].written()}")
                    with engine.scratch_space():
                        examiner.examine(
                            split,
                            {given: [each[place] for place in group] for given, each in outcomes.items()},
                        )
    return [outcome for each in outcomes.values() for outcome in each]


def _sharing(methods: Sequence[Method]) -> list[list[int]]:
    """The methods' places in groups, each led by one whose fit serves the rest."""
    serves = [
        [place for place, other in enumerate(methods) if host.can_answer_for(other)] for host in methods
    ]
    groups: list[list[int]] = []
    placed: set[int] = set()
    for host in sorted(range(len(methods)), key=lambda host: -len(serves[host])):
        if host not in placed:
            groups.append([host, *(place for place in serves[host] if place != host and place not in placed)])
            placed.update(groups[-1])
    return groups


@dataclass(frozen=True)
class _Examiner:
    engine: Engine
    splitting: Splitting
    split_number: int
    lists_are_costly: bool
    inspect: Inspect

    def examine(self, split: Split, outcomes: Mapping[int | None, Sequence[Outcome]]) -> None:
        started = time.monotonic()
        fitted = _fit_trial(self.engine, outcomes[split.exams[0].given][0].method, split.training)
        fit_seconds = time.monotonic() - started
        for exam in split.exams:
            started, sitting = time.monotonic(), outcomes[exam.given]
            model = self._with_newcomers(fitted, exam)
            models = [replace(model, method=outcome.method) for outcome in sitting]
            scopes = _errors_of(models, exam.hidden)
            seconds = (fit_seconds + time.monotonic() - started) / len(sitting)
            for outcome, model, scope in zip(sitting, models, scopes, strict=True):
                self.inspect(scope)
                with self.engine.scratch_space():
                    scope = self._with_lists(scope, model, outcome) if self.splitting.n else scope
                    scope = scope.with_values(n=self.splitting.n, split_number=self.split_number)
                    self.engine.extend_scratch(outcome.metrics, scope.select("user_metrics"))
                outcome.seconds.append(seconds)

    def _with_newcomers(self, model: Model, exam: Exam) -> Model:
        if not exam.revealed:
            return model
        model = model.with_tables(ratings=exam.revealed)
        # With no earlier ratings to compare with, exactly those who reveal some have changed.
        changed = model.scope().narrowed("normalised_ratings", "false").select("changed_users")
        return model.patched(model.refreshing(self.engine.prepared(changed)))

    def _with_lists(self, errors: Scope, model: Model, outcome: Outcome) -> Scope:
        engine = self.engine
        affordable = max(int(_RANKING_WORK / errors.values["ratings"]), _FEWEST_RANKED_USERS)
        most = self.splitting.ranked_users or (affordable if self.lists_are_costly else LAST_KEY)
        relevant = engine.prepared(errors.with_values(ranked_users=most).select("relevant_items"))
        batch, asked = (
            model.batch(relevant),
            engine.count(f"(select distinct user_id from {relevant}) as users"),
        )
        if asked == most and not self.splitting.ranked_users:
            note(f"Ranking by prediction is slow, so {most:,} users' lists are measured (--ranked-users).")
        if asked > batch.size:
            note("Test users with no training ratings get no list, and score 0 in the ranking figures.")

        scope = batch.scope.bind(relevant_items=relevant).with_values(n=self.splitting.n)
        lists = list_places(batch, scope)
        outcome.coverages.append(
            engine.count(f"(select distinct item_id from {lists}) as items") / scope.values["items"]
        )
        popular = batch.scratch("popular_places", errors.bind(relevant_items=relevant))
        return errors.bind(relevant_items=relevant, list_places=lists, popular_places=popular)
