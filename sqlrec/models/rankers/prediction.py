"""`prediction`: sorts by the predicted rating."""

from sqlrec.execution.steps import Constants, Estimate, GiveUp, Step, Trial
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.base import Ranker
from sqlrec.result import Result


class Prediction(Ranker):
    name = "prediction"
    needs_predictor = True
    basket_note = (
        "Most predictors need a `refresh` to know a user, so a basket may not move this list. "
        "Fit with --ranker ease."
    )

    def constants(self, fit: Fit) -> Constants:
        return {**super().constants(fit), "resolution": fit.unit}  # A prediction may be 0 but for rounding.

    def serving(self, fit: Fit) -> list[Step]:
        """A cheap sign of ties first, and then some users' scores."""
        scoring = [fit.targets("first_users"), *self.holding(fit), Estimate("untied_targets", _note_ties)]
        return [Trial([Estimate("distinct_baselines", _require_one), *scoring]), Estimate(None, _advise)]

    def rows_for_reasons(self, fit: Fit, n: int) -> float:
        return self.rows_per_target(fit, n)

    def note_rules(self, fit: Fit) -> None:
        if fit.method.ranking.boost and fit.facts.low < 0:
            note(
                "--boost multiplies scores, so it lowers those that are predictions under 0. "
                "--ranker ease avoids that."
            )


def _require_one(distinct: Result, fit: Fit) -> None:
    if distinct[0].baselines > 1:
        raise GiveUp


def _note_ties(untied: Result, fit: Fit) -> None:
    if not untied:
        note(
            "Every item gets the same score, so the lists are only ties, in the order of the ids. "
            "Try --ranker ease."
        )


def _advise(_: None, fit: Fit) -> None:
    if fit.method.ranking.ranker == "auto":
        note("Lists are sorted by predicted rating, which favours obscure items. --ranker ease does better.")
