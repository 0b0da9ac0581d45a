"""Cuts ratings into what a method may see and what it must predict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import ClassVar, Self

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import InputError, SettingsError, StateError
from sqlrec.evaluation.splitter import Exam, Split, Splits, Splitter
from sqlrec.evaluation.splitting import DEFAULT_FOLDS, Splitting
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.build import Build
from sqlrec.execution.draws import share_of_draws
from sqlrec.messages import note
from sqlrec.models import phases, profiles
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, Sources
from sqlrec.models.patches import patched, refreshing
from sqlrec.models.predictors.base import Grid
from sqlrec.result import Result
from sqlrec.schema.origin import SUPERSEDED
from sqlrec.spellings import BIGINT_ID

# Ranking by prediction predicts every item, which reads about all the ratings for each user.
_RANKING_WORK = 1e8
_FEWEST_RANKED_USERS = 200


@dataclass(frozen=True)
class RatingSplitter(Splitter):
    """Into folds, by a file, at a time, or for Given-N. Each `purpose` draws differently."""

    purpose: str = "test"

    predicts = True
    measures = ("mae", "rmse", "ndcg")
    plain_lists = ("popular",)
    evaluated: ClassVar[list[str]] = (
        "splits test_ratings mae mae_se rmse rmse_se neighbour_share interval_coverage ndcg ndcg_se recall "
        "precision popular_ndcg popular_recall popular_precision catalogue_coverage seconds"
    ).split()
    compared: ClassVar[list[str]] = "popular_ndcg neighbour_share catalogue_coverage seconds".split()

    def splits(self) -> Splits:
        engine, splitting = self.engine, self.splitting
        if not engine.count(self.rows):
            raise StateError(
                "There are no ratings to evaluate on. Add some with `sqlrec load` or `sqlrec link`."
            )
        scope = Scope(
            engine.dialect,
            {"evaluated": self.rows},
            {"item_ratings_below": splitting.item_ratings_below or 0},
        )
        if splitting.test is not None:
            cuts = [scope.bind(test_file=self._uploaded()).with_values(split="file")]
        elif splitting.after is not None:
            scope = scope.bind(
                ratings=engine.qualified("ratings"), sqlrec_superseded=engine.qualified(SUPERSEDED)
            )
            cuts = [scope.with_values(split="after", after=splitting.cut_time())]
        elif splitting.given is not None:
            cuts = [
                scope.with_values(
                    split="users", train_users=splitting.train_users or self._totals()[0].users // 2
                )
            ]
        else:
            folds = splitting.folds or DEFAULT_FOLDS
            bounds = pairwise(share_of_draws(fold / folds) for fold in range(folds + 1))
            cuts = [scope.with_values(split="folds", fold_start=start, fold_end=end) for start, end in bounds]
        salted = (
            cut.with_values(salt=f"{self.purpose} {seed}:") for seed in splitting.seeds() for cut in cuts
        )
        return [partial(_split, engine, cut, splitting) for cut in salted]

    def data(self, rows: str) -> Sources:
        """Events might give the hidden pairs away."""
        return {"ratings": rows, "current_ratings": rows, **self.described()}

    def sitting(self, model: Model, exam: Exam) -> Model:
        """Under Given-N the users are newcomers, who are folded in as `refresh` would."""
        if not exam.known:
            return model
        model = model.with_data(**self.data(exam.known))
        everything = Subquery(f"select user_id, 1 as ratings from {exam.known}")
        changed = self.engine.prepared(model.scope().select("changed_users", changed_rows=everything))
        return patched(model, refreshing(model, changed, phases.steps_of(model.fit, phases.OF_A_TRIAL)))

    def wanted_items(self, model: Model, exam: Exam) -> str:
        is_costly = any(fit.method.ranker.needs_predictor for fit in self.fits)
        affordable = max(int(_RANKING_WORK / model.fit.facts.ratings), _FEWEST_RANKED_USERS)
        most = self.splitting.ranked_users or (affordable if is_costly else LAST_KEY)
        scope = model.scope().with_values(ranked_users=most)
        wanted = self.engine.prepared(scope.select("relevant_items", test_part=exam.held_out))
        if self.engine.count_distinct(wanted, "user_id") == most and not self.splitting.ranked_users:
            note(f"Ranking by prediction is slow, so {most:,} users' lists are measured (--ranked-users).")
        return wanted

    def rivals(self, lists: Build[Fit], exam: Exam) -> Mapping[str, str]:
        wanted = lists.base.bound["requests"]
        if self.engine.count_distinct(wanted, "user_id") > lists.count("targets"):
            note("Test users with no training ratings get no list, and score 0 in the ranking figures.")
        return {"popular": self.engine.prepared(lists.scope.select("popular_places", relevant_items=wanted))}

    def search(self, measure: str | None) -> tuple[str, Grid]:
        start = self.fits[0].knowing(profiles.totals(self._totals(), self.fits[0]))
        if self.splitting.given is not None and len(self.splitting.given_counts()) > 1:
            raise SettingsError("tune takes one count for --given.")
        if not start.facts.deviation or (start.is_implicit and not measure):
            note("These ratings tell only who took what, so the search is by nDCG.")
            return "ndcg", {"ranker": ("ease", "cooccurrence"), "min_overlap": (1, 2, 4)}
        return measure or "rmse", start.method.predictor.grid

    def validation(self, held_back: Split, measure: str) -> tuple[Self, Splits]:
        """One split for each repeat: settings are told apart by their differences, which vary little."""
        outer, n = self.splitting, self.splitting.n if measure == "ndcg" else 0
        splittings = [
            Splitting(seed=seed, given=outer.given, n=n, ranked_users=outer.ranked_users)
            for seed in outer.seeds()
        ]
        inner = [
            replace(self, rows=held_back.training, splitting=each, purpose="validation")
            for each in splittings
        ]
        return inner[0], [each.splits()[0] for each in inner]

    def _totals(self) -> Result:
        return self.engine.fetch(Scope(self.engine.dialect).select("totals", current_ratings=self.rows))

    def _uploaded(self) -> str:
        from sqlrec.ingest.ratings import read_ratings
        from sqlrec.ingest.reader import Reader
        from sqlrec.ingest.values import Form
        from sqlrec.schema.ids import id_forms

        totals = self._totals()[0]
        form = Form({}, implicit=totals.low == totals.high == 1, stored_ids=id_forms(self.engine))
        columns = (
            # Ids match as text, so 007 must become 7 where the stored ones are integers.
            f"if({name} similar to '{BIGINT_ID}', {name}::bigint::varchar, {name})" if ids.integer else name
            for name, ids in zip(("user_id", "item_id"), form.stored_ids.values(), strict=True)
        )
        with Reader() as reader:
            try:
                rows = read_ratings(reader, [self.splitting.test], form).rows
            except InputError as error:
                if "--" not in str(error):
                    raise
                raise InputError(
                    f"{error}\nThose are options of `load`; --test takes none. "
                    "Save its file as UTF-8 CSV, headed user,item,rating."
                ) from None
            return self.engine.upload(rows.select("{} as user_id, {} as item_id, rating".format(*columns)))


def _split(engine: Engine, scope: Scope, splitting: Splitting) -> Split:
    training = engine.prepared(scope.select("training_part"))
    exams = [] if splitting.given is not None else [Exam({}, engine.prepared(scope.select("test_part")))]
    for n in [] if exams else splitting.given_counts():
        given = scope.with_values(split="given", given=n, item_ratings_below=0)
        hidden, revealed = (engine.prepared(given.select(part)) for part in ("test_part", "training_part"))
        exams.append(Exam({"given": n}, hidden, revealed))
    for part, rows in [("train on", training), *(("test on", exam.held_out) for exam in exams)]:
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
