"""The default: four neighbourhood terms on the baseline's residuals, mixed as held-out ratings advise."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from sqlrec.messages import note
from sqlrec.methods import pairs, rankers
from sqlrec.methods.base import NORMAL_MARGIN, Method, item_reg_option, user_reg_option
from sqlrec.methods.profiles import build_profiles
from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.draws import share_of_draws
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import option

_STARTING_MIX = {"taste": 0.65, "audience": 0.3, "ease": 0.3, "peers": 0.3}
_DOUBTS = ("base", "user_scatter", "item_scatter", "disagreement", "thin_evidence", "light_user")
_UNCALIBRATED = {
    **{f"{term}_weight": weight for term, weight in _STARTING_MIX.items()},
    **{f"{doubt}_margin": NORMAL_MARGIN if doubt == "base" else 0.0 for doubt in _DOUBTS},
}
# Each term is shrunk as if this many neighbours of typical weight had shown no residual.
_CAUTION = 5.0
_FEWEST_HELD_OUT = 40
_ENOUGH_HELD_OUT = 20_000
# Users are compared through this many raters of each item, once that would halve the work.
_PANEL = 250


@dataclass(frozen=True)
class Blend(Method):
    name = "blend"
    folder = "4_methods/blend"
    default_ranker = "ease"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"item_neighbours": (100, 200, 400)}

    user_reg: float | None = user_reg_option(None)
    item_reg: float | None = item_reg_option(None)
    user_neighbours: int = option(100, int, "How many similar users each user keeps.", at_least=1)
    item_neighbours: int = option(200, int, "How many similar items each item keeps.", at_least=1)
    max_raters: int | None = pairs.max_raters_option(None)

    def sides(self) -> tuple[str, ...]:
        return ("user", "item")

    def constants(self, values: Mapping[str, Any]) -> dict[str, Any]:
        crowded = self.max_raters is None and values.get("user_work", 0) > 2 * _PANEL * values["ratings"]
        return {
            "caution": _CAUTION,
            "has_intervals": True,
            "max_raters": _PANEL if crowded else values["max_raters"],
        }

    def rows_per_user(self, values: Mapping[str, Any], pairs_wanted: float) -> float:
        reached = min(values["items"], self.item_neighbours * values["ratings"] / values["users"])
        return float(max(pairs_wanted * 4, reached / 4))

    def fit(self, build: Build) -> None:
        build.estimate(self._calibrate)
        self._link(build, build.scope)

    def link_users(self, build: Build, scope: Scope) -> None:
        pairs.link_nearest(build, scope, "user", self.user_neighbours)

    def _link(self, build: Build, users: Scope) -> None:
        self.link_users(build, users)
        build.estimate(lambda build: build.row("user_regulariser", build.scope.using(self.folder)))
        rankers.link_items(build, with_ease=True, keep_nearest=self.item_neighbours)
        build.table("item_weights", build.scope.using(self.folder), indexes=["via_item_key"])

    def _calibrate(self, build: Build) -> dict[str, float]:
        """Fit a trial model on nine tenths of the ratings, and learn from its errors on the rest."""
        values = build.scope.values
        if not values["deviation"]:
            return _UNCALIBRATED
        split = build.scope.using(f"{self.folder}/calibration").alias(all_training="training")
        user_share = share_of_draws(_ENOUGH_HELD_OUT / (values["ratings"] / 10))
        split = split.with_values(tenth=share_of_draws(0.1), user_share=user_share)
        held_out = build.scratch("held_out", split)
        if _FEWEST_HELD_OUT <= build.engine.count(held_out) < values["ratings"]:
            batch = self._trial(build, build.scratch("retained", split), held_out)
            if calibrated := _learn_from_errors(batch):
                build.record("blend", [_UNCALIBRATED, calibrated])
                return calibrated
        note("There are too few ratings to hold a tenth out, so the mix and the intervals are uncalibrated.")
        return _UNCALIBRATED

    def _trial(self, build: Build, retained: str, held_out: str) -> Batch:
        scope = Scope.common(build.engine.dialect).using(f"{self.folder}/calibration")
        scope = scope.bind(training=retained, ratings=retained, held_out=held_out)
        trial = Build(build.engine, scope, self.values)
        # The trial caps its raters and cuts its tiles as the whole fit does.
        trial.parameters |= {name: build.scope.values[name] for name in ("max_raters", "item_work")}
        build_profiles(trial, (build.parameters["low"], build.parameters["high"]))
        pairs.build_panel(trial)
        self._link(trial, trial.scope.bind(chosen=trial.scratch("held_out_subjects")))
        scope = self.answering(trial.scope)
        return Batch(build.engine, scope, partial(self.rows_per_user, scope.values), held_out)


def _learn_from_errors(batch: Batch) -> dict[str, float] | None:
    """The mix of the terms; then the margins that go with that mix."""
    from sqlrec.estimators.regression import non_negative, ridge_towards

    truths = batch.scratch("truths")
    scope = batch.scope.bind(truths=truths, wanted=truths)
    scope = scope.bind(terms=batch.collect("terms", scope))

    def moments(design: str) -> tuple[dict[tuple[str, str], float], int]:
        sums = batch.engine.fetch(scope.bind(design=batch.scratch(design, scope)).select("moments"))
        return {(row.name, row.other_name): row.total for row in sums}, sums[0].n if sums else 0

    sums, rows = moments("mix_design")
    if rows < _FEWEST_HELD_OUT:
        return None
    mix = {f"{term}_weight": weight for term, weight in ridge_towards(_STARTING_MIX, sums, rows).items()}
    scope = scope.with_values(**mix)
    shape = non_negative(_DOUBTS, moments("margin_design")[0])
    shape["base"] += 1e-6  # No margin may be 0: errors are measured in margins.
    margins = {f"{doubt}_margin": weight for doubt, weight in shape.items()}
    stretch = batch.engine.fetch(scope.with_values(**margins).select("margin_stretch"))[0].stretch
    return mix | {name: weight * stretch for name, weight in margins.items()}
