"""Cuts ratings into what a method may see and what it must predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import InputError, SettingsError, StateError
from sqlrec.evaluation.splitting import DEFAULT_FOLDS, Splitting
from sqlrec.execution.draws import share_of_draws
from sqlrec.result import Result
from sqlrec.schema.migrate import SUPERSEDED
from sqlrec.spellings import BIGINT_ID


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


def splits_of(
    engine: Engine, ratings: str, splitting: Splitting, purpose: str = "test"
) -> list[Callable[[], Split]]:
    """One function for each split, which makes its scratch tables. Each `purpose` draws differently."""
    if not engine.count(ratings):
        raise StateError("There are no ratings to evaluate on. Add some with `sqlrec load` or `sqlrec link`.")
    scope = (
        Scope(engine.dialect)
        .bind(evaluated=ratings)
        .with_values(item_ratings_below=splitting.item_ratings_below or 0)
    )
    if splitting.test is not None:
        cuts = [scope.bind(test_file=_uploaded(engine, ratings, splitting)).with_values(split="file")]
    elif splitting.after is not None:
        none = Subquery(f"select '' as user_id, '' as item_id, rating, rated_at from {ratings} where false")
        superseded = engine.qualified(SUPERSEDED) if SUPERSEDED in engine.relations() else none
        scope = scope.bind(ratings=engine.qualified("ratings"), sqlrec_superseded=superseded)
        cuts = [scope.with_values(split="after", after=splitting.cut_time())]
    elif splitting.given is not None:
        cuts = [
            scope.with_values(
                split="users", train_users=splitting.train_users or totals_of(engine, ratings)[0].users // 2
            )
        ]
    else:
        folds = splitting.folds or DEFAULT_FOLDS
        bounds = pairwise(share_of_draws(fold / folds) for fold in range(folds + 1))
        cuts = [scope.with_values(split="folds", fold_start=start, fold_end=end) for start, end in bounds]
    salted = (cut.with_values(salt=f"{purpose} {seed}:") for seed in splitting.seeds() for cut in cuts)
    return [partial(_split, engine, cut, splitting) for cut in salted]


def totals_of(engine: Engine, ratings: str) -> Result:
    return engine.fetch(Scope(engine.dialect).select("rating_totals", current_ratings=ratings))


def _split(engine: Engine, scope: Scope, splitting: Splitting) -> Split:
    training = engine.prepared(scope.select("training_part"))
    exams = [] if splitting.given is not None else [Exam(engine.prepared(scope.select("test_part")))]
    for n in [] if exams else splitting.given_counts():
        given = scope.with_values(split="given", given=n, item_ratings_below=0)
        exams.append(
            Exam(
                engine.prepared(given.select("test_part")), n, engine.prepared(given.select("training_part"))
            )
        )
    for part, rows in [("train on", training), *(("test on", exam.hidden) for exam in exams)]:
        if not engine.count(rows):
            advice = "Use fewer --folds, or more ratings."
            if splitting.after is not None:
                advice = "Check that the ratings have times on both sides of --after."
            elif splitting.given is not None:
                advice = "Lower --given or --train-users."
            elif splitting.test is not None:
                advice = "The test file names every stored pair."
            raise SettingsError(f"This split leaves no ratings to {part}. {advice}")
    return Split(training, exams)


def _uploaded(engine: Engine, ratings: str, splitting: Splitting) -> str:
    from sqlrec.ingest.ratings import read_ratings
    from sqlrec.ingest.reader import Reader
    from sqlrec.ingest.values import Form
    from sqlrec.schema.ids import id_forms

    totals = totals_of(engine, ratings)[0]
    form = Form({}, implicit=totals.low == totals.high == 1, stored_ids=id_forms(engine))
    columns = (
        # Ids match as text, so 007 must become 7 where the stored ones are integers.
        f"if({name} similar to '{BIGINT_ID}', {name}::bigint::varchar, {name})" if ids.integer else name
        for name, ids in zip(("user_id", "item_id"), form.stored_ids.values(), strict=True)
    )
    with Reader() as reader:
        try:
            rows = read_ratings(reader, [splitting.test], form).rows
        except InputError as error:
            if "--" not in str(error):
                raise
            raise InputError(
                f"{error}\nThose are options of `load`; --test takes none. "
                "Save its file as UTF-8 CSV, headed user,item,rating."
            ) from None
        return engine.upload(rows.select("{} as user_id, {} as item_id, rating".format(*columns)))
