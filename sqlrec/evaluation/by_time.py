"""Cuts interactions by time, to measure rankers on what users did next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

from sqlrec.compiler import Scope, Subquery
from sqlrec.errors import SettingsError
from sqlrec.evaluation.splitter import Exam, Split, Splits, Splitter
from sqlrec.evaluation.splitting import Splitting
from sqlrec.execution.blocks import LAST_KEY
from sqlrec.execution.build import Build
from sqlrec.models import Method
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, Sources
from sqlrec.models.predictors import NoPredictor
from sqlrec.models.predictors.base import Grid
from sqlrec.models.rankers import RANKERS
from sqlrec.models.ranking import Ranking

_INTERACTION = "user_id, item_id, occurred_at, kind, quantity, basket_id, rating"
_IS_OFFERED = {"any": "true", "new": "not is_repeat", "again": "is_repeat"}
_ADVICE = {
    "after": "Check that events have times on both sides of the cut.",
    "last": "It needs users with events at three times or more; or cut with --after.",
    "random": "It needs users with two items or more.",
}


@dataclass(frozen=True)
class TimeSplitter(Splitter):
    predicts = False
    measures = ("ndcg",)
    plain_lists = ("popular", "trending", "again")
    evaluated: ClassVar[list[str]] = (
        "splits test_users ndcg ndcg_se recall precision new_ndcg repeat_ndcg popular_ndcg trending_ndcg "
        "again_ndcg catalogue_coverage seconds calibration calibration_low calibration_high"
    ).split()
    compared: ClassVar[list[str]] = "new_ndcg repeat_ndcg catalogue_coverage seconds".split()

    def splits(self) -> Splits:
        splitting = self.splitting
        if not splitting.n:
            raise SettingsError("A ranker is measured by its lists, so -n cannot be 0.")
        leader = next((fit for fit in self.fits if fit.method.ranking.horizon), self.fits[0])
        fixed = {"salt": f"test {splitting.seed}:", "live_occasions": 1, "most_users": LAST_KEY}
        scope = Scope(self.engine.dialect, {"interactions": self.rows}, {**leader.constants, **fixed})
        horizon, windows = leader.method.ranking.horizon_seconds(), splitting.windows or 1
        if windows > 1 and not horizon:
            raise SettingsError("--windows are a --horizon apart, so give one, such as --horizon 30d.")
        [totals] = self.engine.fetch(scope.select("event_totals"))
        if splitting.after is None and (splitting.last or not horizon):
            return [partial(self._cut, scope, "last" if totals.latest else "random")]
        first = (
            totals.latest + 1 - windows * (horizon or 0)
            if splitting.after is None
            else splitting.cut_seconds()
        )
        starts = (first + window * (horizon or 0) for window in range(windows))
        return [
            partial(self._cut, scope.with_values(cut=start, until=start + (horizon or 1e18)), "after")
            for start in starts
        ]

    def data(self, rows: str) -> Sources:
        ratings = (
            f"select user_id, item_id, rating, occurred_at as rated_at from {rows} where rating is not null"
        )
        events = f"select * from {rows} where rating is null"
        return {
            "ratings": Subquery(ratings),
            "events": Subquery(events),
            **self.described(),
        }

    def fitted(self, fit: Fit, training: str) -> Model:
        if fit.ranker.of_events:  # Its predictor would change no list.
            fit = replace(fit, method=replace(fit.method, predictor=NoPredictor()))
        return super().fitted(fit, training)

    def prepared(self, split: Split) -> Split:
        """All are held to the same items: those that any of them may offer."""
        first, methods = self.fits[0], [fit.method for fit in self.fits]
        shared = Ranking(
            ranker=self.plain_lists[0], kinds=first.method.ranking.kinds, goal=first.method.ranking.goal
        )
        schema = replace(first.schema, exclusions=(), ranges=())
        unruled = replace(first, method=Method(NoPredictor(), shared), schema=schema)
        plain = self.fitted(unruled, split.training)
        offers = {_offer_of(each, plain.fit) for each in methods} - {None} or {"any"}
        offer = offers.pop() if len(offers) == 1 else "any"
        return Split(
            split.training, [self._with_plain_lists(plain, exam, str(offer)) for exam in split.exams]
        )

    def sitting(self, model: Model, exam: Exam) -> Model:
        return model.with_data(**self.data(str(exam.known)))

    def wanted_items(self, model: Model, exam: Exam) -> str:
        return exam.held_out

    def rivals(self, lists: Build[Fit], exam: Exam) -> Mapping[str, str]:
        return exam.plain_lists

    def search(self, measure: str | None) -> tuple[str, Grid]:
        if measure not in (None, "ndcg"):
            raise SettingsError("Rankers are tuned by --metric ndcg.")
        return "ndcg", {"ranker": ("next", "ease", "cooccurrence")}

    def validation(self, held_back: Split, measure: str) -> tuple[Self, Splits]:
        outer = self.splitting
        inner = replace(
            self,
            rows=held_back.training,
            splitting=Splitting(seed=outer.seed + 1, n=outer.n, last=outer.last),
        )
        return inner, inner.splits()

    def _cut(self, scope: Scope, way: str) -> Split:
        engine, scope = self.engine, scope.with_values(split=way)
        split = engine.prepared(scope.select("event_split"))
        training = engine.prepared(scope.select("training_events", event_split=split))
        exams = [
            self._exam(
                scope, split, "known", f"user_id in (select user_id from {split} where part <> 'test')"
            )
        ]
        if way == "after":
            exams[0] = replace(
                exams[0], everybody=training, horizon=scope.values["until"] - scope.values["cut"]
            )
            # Those first seen after the cut are asked for their last occasion, from their earlier ones.
            is_seen = f"exists (select 1 from {training} as seen where seen.user_id = later.user_id)"
            theirs = (
                f"select {_INTERACTION} from {split} as later where user_id is not null and not {is_seen}"
            )
            later = scope.bind(interactions=Subquery(theirs)).with_values(split="last")
            exams.append(self._exam(scope, engine.prepared(later.select("event_split")), "new", "true"))
        exams = [exam for exam in exams if engine.count(exam.held_out)]
        if not (exams and engine.count(training)):
            raise SettingsError(
                f"This split leaves no events to {'train' if exams else 'test'} on. {_ADVICE[way]}"
            )
        return Split(training, exams)

    def _exam(self, scope: Scope, split: str, users: str, condition: str) -> Exam:
        held_out = f"select * from {scope.bind(event_split=split).read('held_out_items')} where {condition}"
        known = f"select {_INTERACTION} from {split} where part <> 'test'"
        held_out, known = map(self.engine.prepared, (held_out, known))
        return Exam({"users": users}, held_out, known, everybody=held_out)

    def _with_plain_lists(self, plain: Model, exam: Exam, offer: str) -> Exam:
        """They all read the same catalogue."""
        wanted = self.engine.prepared(f"select * from {exam.held_out} where {_IS_OFFERED[offer]}")
        lists = {}
        for name in self.plain_lists:
            fit = plain.fit.ranked(ranker=name, offer="any" if RANKERS[name].offers_only_repeats else offer)
            build = (
                self.sitting(replace(plain, fit=fit), exam)
                .answering(wanted)
                .run(fit.placing(self.splitting.n))
            )
            lists[name] = str(build.base.bound["list_places"])
        return replace(exam, held_out=wanted, plain_lists=lists)


def _offer_of(method: Method, plain: Fit) -> str | None:
    """None for a ranker that has only repeats to offer, whatever the others do."""
    if method.ranker.offers_only_repeats:
        return method.ranking.offer
    return method.ranking.offer or (plain.offer if method.reads_events else "new")
