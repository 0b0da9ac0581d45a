"""Cuts ratings into what a method may see and what it must predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlrec.engines import Engine
from sqlrec.errors import InputError, SettingsError, StateError
from sqlrec.evaluation.plan import DEFAULT_FOLDS, Plan
from sqlrec.ingest.columns import BIGINT_ID
from sqlrec.pipeline.draws import share_of_draws
from sqlrec.pipeline.scope import Scope
from sqlrec.storage.source import id_types


@dataclass(frozen=True)
class Exam:
    """Hidden ratings. Under Given-N their users are newcomers, who reveal `given` others."""

    hidden: str
    given: int | None = None
    revealed: str | None = None


@dataclass(frozen=True)
class Split:
    training: str
    exams: list[Exam]


def splits_of(engine: Engine, ratings: str, plan: Plan, purpose: str = "test") -> list[Callable[[], Split]]:
    """One function for each split, which makes its scratch tables. Each `purpose` draws differently."""
    if not engine.count(ratings):
        raise StateError("There are no ratings to evaluate on. Add some with `sqlrec load` or `sqlrec link`.")
    scope = Scope.common(engine.dialect).using("8_evaluation").bind(evaluated=ratings)
    scope = scope.with_values(item_ratings_below=plan.item_ratings_below)
    if plan.test is not None:
        scope = scope.bind(test_file=_uploaded(engine, ratings, plan))
        cuts = [scope.alias(marked="file_marked", hidden="file_hidden")]
    elif plan.after is not None:
        cuts = [scope.alias(marked="time_marked").with_values(after=plan.cut_time())]
    elif plan.given is not None:
        cuts = [
            scope.alias(marked="user_marked").with_values(train_users=_train_users(engine, ratings, plan))
        ]
    else:
        folds = plan.folds or DEFAULT_FOLDS
        bounds = [share_of_draws(fold / folds) for fold in range(folds + 1)]
        scope = scope.alias(marked="fold_marked")
        cuts = [
            scope.with_values(fold_start=bounds[fold], fold_end=bounds[fold + 1]) for fold in range(folds)
        ]
    salted = (cut.with_values(salt=f"{purpose} {seed}:") for seed in plan.seeds() for cut in cuts)
    return [partial(_split, engine, cut, plan) for cut in salted]


def _split(engine: Engine, scope: Scope, plan: Plan) -> Split:
    def table(name: str, scope: Scope) -> str:
        made = engine.scratch(scope.select(name))
        engine.prepare_scratch(made)
        return made

    training = table("thinned" if plan.item_ratings_below else "shown", scope)
    if plan.given is None:
        exams = [Exam(table("hidden", scope))]
    else:
        revealing = {n: scope.alias(marked="given_marked").with_values(given=n) for n in plan.given_counts()}
        exams = [Exam(table("hidden", each), n, table("shown", each)) for n, each in revealing.items()]
    for part, rows in [("train on", training), *(("test on", exam.hidden) for exam in exams)]:
        if not engine.count(rows):
            advice = "Use fewer --folds, or more ratings."
            if plan.after is not None:
                advice = "Check that the ratings have times on both sides of --after."
            elif plan.given is not None:
                advice = "Lower --given or --train-users."
            elif plan.test is not None:
                advice = "The test file names every stored pair."
            raise SettingsError(f"This split leaves no ratings to {part}. {advice}")
    return Split(training, exams)


def _train_users(engine: Engine, ratings: str, plan: Plan) -> int:
    totals = Scope.common(engine.dialect).bind(training=ratings).select("totals")
    return plan.train_users or int(engine.fetch(totals)[0].users) // 2


def _uploaded(engine: Engine, ratings: str, plan: Plan) -> str:
    from sqlrec.ingest.ratings import Form, read_ratings
    from sqlrec.ingest.reader import Reader

    totals = engine.fetch(Scope.common(engine.dialect).bind(training=ratings).select("totals"))[0]
    form = Form({}, implicit=totals.low == totals.high == 1)
    columns = (
        # Ids match as text, so 007 must become 7 where the stored ones are integers.
        f"if({name} similar to '{BIGINT_ID}', {name}::bigint::varchar, {name})" if "int" in kind else name
        for name, kind in zip(("user_id", "item_id"), id_types(engine), strict=True)
    )
    with Reader() as reader:
        try:
            rows = read_ratings(reader, [plan.test], form).rows
        except InputError as error:
            if "--" not in str(error):
                raise
            raise InputError(
                f"{error}\nThose are options of `load`; --test takes none. "
                "Save its file as UTF-8 CSV, headed user,item,rating."
            ) from None
        return engine.upload(rows.select("{} as user_id, {} as item_id, rating".format(*columns)))
