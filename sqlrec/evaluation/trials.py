"""Fits methods on each split, and marks their predictions and lists."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from sqlrec.engines import Engine
from sqlrec.evaluation.plan import Plan
from sqlrec.evaluation.splits import Exam, Split
from sqlrec.messages import each_note_once, inform, note
from sqlrec.methods import Method
from sqlrec.methods.model import Model, run_steps
from sqlrec.methods.rankers import liked_rating
from sqlrec.pipeline.build import LAST_KEY, Build
from sqlrec.pipeline.lists import listing, top_lists
from sqlrec.pipeline.scope import Scope, Source
from sqlrec.storage.source import read_source

# Is shown each scope in which `errors` are one method's errors on one split.
Inspect = Callable[[Scope], None]

# Ranking by prediction predicts every item, which reads about all the ratings for each user.
_RANKING_WORK = 1e8
_FEWEST_RANKED_USERS = 200


@dataclass
class Outcome:
    """One method's results on every split."""

    method: Method
    given: int | None
    marks: str  # A scratch table of `user_marks`.
    coverages: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def figures(self, engine: Engine) -> dict[str, Any]:
        [figures] = engine.fetch(evaluation_scope(engine).bind(marks=self.marks).select("figures")).to_dicts()
        return {
            **({"given": self.given} if self.given else {}),
            **figures,
            "catalogue_coverage": fmean(self.coverages) if self.coverages else None,
            "seconds": fmean(self.seconds),
        }


def evaluation_scope(engine: Engine) -> Scope:
    return Scope.common(engine.dialect).using("8_evaluation")


def _fit_trial(engine: Engine, method: Method, training: str) -> Model:
    build = Build(engine, Scope.common(engine.dialect).bind(training=training), method.values)
    run_steps(build, method, read_source(engine).scale)
    return Model(engine, method, build.parameters, {**build.tables, "ratings": training})


def _errors_of(models: Sequence[Model], hidden: str) -> list[Scope]:
    """For each of some models on the same tables, a scope in which `errors` are its errors."""
    batch = models[0].batch(hidden)
    scopes = batch.predictions(
        models[0].method.predicting, [batch.adopt(model.answering()) for model in models]
    )
    return [scope.using("8_evaluation").bind(hidden=hidden) for scope in scopes]


def run_trials(
    engine: Engine,
    methods: Sequence[Method],
    splits: Sequence[Callable[[], Split]],
    plan: Plan,
    share: bool = False,
    inspect: Inspect = lambda errors: None,
) -> list[Outcome]:
    """With `share`, settings that need the same fit get one between them, and split its time evenly."""
    nothing = evaluation_scope(engine).select("no_marks")
    outcomes = {
        given: [Outcome(method, given, engine.scratch(nothing)) for method in methods]
        for given in ([None] if plan.given is None else plan.given_counts())
    }
    groups = _sharing(methods) if share else [[place] for place in range(len(methods))]
    with each_note_once():
        for number, make_split in enumerate(splits):
            with engine.scratch_space():
                split = make_split()
                examiner = _Examiner(engine, plan, number, _ranks_by_prediction(methods), inspect)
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


def _ranks_by_prediction(methods: Sequence[Method]) -> bool:
    return any(
        (each.default_ranker if each.ranker == "auto" else each.ranker) == "prediction" for each in methods
    )


@dataclass(frozen=True)
class _Examiner:
    engine: Engine
    plan: Plan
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
                    scope = scope.bind(**self._list_marks(model, exam, outcome)).with_values(
                        split=self.split_number
                    )
                    self.engine.extend_scratch(outcome.marks, scope.select("user_marks"))
                outcome.seconds.append(seconds)

    def _with_newcomers(self, model: Model, exam: Exam) -> Model:
        if not exam.revealed:
            return model
        model = model.with_tables(ratings=exam.revealed)
        newcomers = self.engine.scratch(model.scope().using("2_profiles/refresh").select("newcomers"))
        return model.patched(newcomers, model.patches(newcomers))

    def _list_marks(self, model: Model, exam: Exam, outcome: Outcome) -> dict[str, Source]:
        scope = model.scope().using("8_evaluation").bind(hidden=exam.hidden)
        if not self.plan.n:
            return dict.fromkeys(("own_marks", "popular_marks"), scope.subquery("no_list_marks"))
        affordable = max(int(_RANKING_WORK / scope.values["ratings"]), _FEWEST_RANKED_USERS)
        most = self.plan.ranked_users or (affordable if self.lists_are_costly else LAST_KEY)
        marking = {"liked": liked_rating(scope.values), "ranked_users": most}
        users = self.engine.scratch(scope.with_values(**marking).select("ranked_users"))
        batch, asked = model.batch(users), self.engine.count(users)
        if asked == most and not self.plan.ranked_users:
            note(f"Ranking by prediction is slow, so {most:,} users' lists are marked (--ranked-users).")
        if asked > batch.size:
            note("Test users with no training ratings get no list, and score 0 in the ranking figures.")

        scope = listing(batch.scope, self.plan.n)
        listed = top_lists(batch, scope)
        scope = scope.using("8_evaluation").with_values(**marking)
        scope = scope.bind(hidden=exam.hidden, ranked_users=users, listed=listed)
        scope = scope.bind(relevant=batch.scratch("relevant", scope))
        outcome.coverages.append(self.engine.fetch(scope.select("catalogue_coverage"))[0].share)
        return {
            "own_marks": batch.scratch("list_marks", scope),
            "popular_marks": batch.scratch("list_marks", scope.alias(listed="popular_places")),
        }
