"""The one runner: fits methods on each split, and measures their predictions and lists."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from sqlrec.compiler import Scope, Subquery
from sqlrec.evaluation.splitter import Exam, Splits, Splitter
from sqlrec.messages import each_note_once, inform
from sqlrec.models import Method
from sqlrec.models.model import Model
from sqlrec.result import Result

# Is shown each scope in which `errors` are one method's errors on one split.
Inspect = Callable[[Scope], None]

OWN = "model"
_OF_LISTS = "ndcg recall hit_share new_ndcg repeat_ndcg".split()
_OF_ERRORS = "pairs absolute_error squared_error from_neighbours inside".split()
_COLUMNS = {"outcome": "int", "list": "string", "split": "int", "user_id": "string"}
_COLUMNS |= dict.fromkeys(_OF_LISTS + _OF_ERRORS, "double")


@dataclass
class Outcome:
    """One method's results for one kind of user, on every split. All outcomes' `metrics` share a table."""

    splitter: Splitter
    method: Method
    label: Mapping[str, Any]
    table: str
    chances: str
    number: int
    coverages: list[float] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    def add(self, scope: Scope, split: int, name: str, measured: str) -> None:
        metrics = scope.with_values(measured=measured).read("metrics")
        select = (
            f"select {self.number} as outcome, '{name}' as list, {split} as split, metrics.* from {metrics}"
        )
        self.splitter.engine.extend_scratch(self.table, select)

    def metrics(self, name: str = OWN) -> Subquery:
        return Subquery(f"select * from {self.table} where outcome = {self.number} and list = '{name}'")

    def figures_of(self, name: str) -> dict[str, Any]:
        engine = self.splitter.engine
        return engine.record(Scope(engine.dialect).select("figures", own_metrics=self.metrics(name)))

    def calibration(self) -> Result:
        """It has no rows unless the scores are chances."""
        engine, own = (
            self.splitter.engine,
            Subquery(f"select * from {self.chances} where outcome = {self.number}"),
        )
        return engine.fetch(Scope(engine.dialect).select("calibration", listed_chances=own))

    def figures(self) -> dict[str, Any]:
        found = self.figures_of(OWN)
        for name in self.splitter.plain_lists:
            found |= {f"{name}_{figure}": value for figure, value in self.figures_of(name).items()}
        found |= {
            "catalogue_coverage": fmean(self.coverages) if self.coverages else None,
            "seconds": fmean(self.seconds),
            **_taken_over_claimed(self.calibration()),
        }
        return {**self.label, **{name: found[name] for name in self.splitter.evaluated}}


def _taken_over_claimed(fifths: Result) -> dict[str, float | None]:
    ratios = [row.share_taken / row.mean_score for row in fifths]
    taken, claimed = (sum(row.places * row[name] for row in fifths) for name in ("share_taken", "mean_score"))
    return {
        "calibration": taken / claimed if fifths else None,
        "calibration_low": min(ratios, default=None),
        "calibration_high": max(ratios, default=None),
    }


def run_trials(
    splitter: Splitter,
    splits: Splits | None = None,
    share: bool = False,
    inspect: Inspect = lambda errors: None,
) -> list[Outcome]:
    """With `share`, settings that need the same fit get one between them, and split its time evenly."""
    engine, methods, splits = (
        splitter.engine,
        [fit.method for fit in splitter.fits],
        splits or splitter.splits(),
    )
    table, outcomes = engine.scratch(engine.dialect.rows(_COLUMNS, [])), dict[str, list[Outcome]]()
    chances = engine.scratch(engine.dialect.rows({"outcome": "int", "score": "double", "is_hit": "int"}, []))
    with each_note_once():
        for number, make_split in enumerate(splits):
            with engine.scratch_space():
                split = splitter.prepared(make_split())
                for exam in split.exams:
                    numbered = enumerate(methods, len(outcomes) * len(methods))
                    outcomes.setdefault(
                        str(exam.label),
                        [Outcome(splitter, each, exam.label, table, chances, n) for n, each in numbered],
                    )
                for group in _sharing(methods) if share else [[place] for place in range(len(methods))]:
                    inform(f"Split {number + 1} of {len(splits)}: {methods[group[0]].written()}")
                    with engine.scratch_space():
                        started = time.monotonic()
                        model = splitter.fitted(splitter.fits[group[0]], split.training)
                        seconds = time.monotonic() - started
                        for exam in split.exams:
                            sitting = [outcomes[str(exam.label)][place] for place in group]
                            _examine(model, exam, sitting, number, seconds, inspect)
    return [outcome for each in outcomes.values() for outcome in each]


def _examine(
    model: Model, exam: Exam, outcomes: Sequence[Outcome], split: int, seconds: float, inspect: Inspect
) -> None:
    """The outcomes' methods all share the model's tables."""
    splitter, started = outcomes[0].splitter, time.monotonic()
    model = splitter.sitting(model, exam)
    errors = (
        model.predicted(exam.held_out, [each.method for each in outcomes])[1] if splitter.predicts else []
    )
    seconds += time.monotonic() - started
    for outcome, scope in zip(outcomes, errors, strict=False):
        inspect(scope := scope.bind(test_part=exam.held_out))
        outcome.add(scope, split, OWN, "errors")
    for outcome in outcomes:
        outcome.seconds.append(seconds / len(outcomes))
        fit = model.fit if outcome is outcomes[0] else replace(model.fit, method=outcome.method)
        if splitter.splitting.n:
            with model.engine.scratch_space():
                _examine_lists(replace(model, fit=fit), exam, outcome, split)


def _examine_lists(model: Model, exam: Exam, outcome: Outcome, split: int) -> None:
    splitter = outcome.splitter
    wanted = splitter.wanted_items(model, exam)
    build = model.answering(wanted).run(model.fit.placing(splitter.splitting.n))
    own = build.base.bound["list_places"]
    outcome.coverages.append(model.engine.count_distinct(own, "item_id") / build.count("catalogue"))
    for name, listed in {OWN: own, **splitter.rivals(build, exam)}.items():
        outcome.add(build.scope.bind(wanted_items=wanted, listed=listed), split, name, "lists")
    if splitter.tests_chances(model.fit, exam):
        drawn = model.engine.prepared(model.scope().select("checked_users", known_users=str(exam.everybody)))
        build = model.answering(drawn).run(model.fit.placing(splitter.splitting.n))
        rows = build.scope.bind(wanted_items=wanted, listed=build.base.bound["list_places"]).read(
            "listed_chances"
        )
        model.engine.extend_scratch(
            outcome.chances, f"select {outcome.number} as outcome, score, is_hit from {rows}"
        )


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
