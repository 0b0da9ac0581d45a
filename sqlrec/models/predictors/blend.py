"""The default: four neighbourhood terms and a factor model, mixed as held-out ratings advise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.estimators import Fitted
from sqlrec.execution.draws import share_of_draws
from sqlrec.execution.steps import Answer, Estimate, PairPass, Step, Table, TooFewRows, Trial, Values
from sqlrec.messages import note
from sqlrec.models.predictors.base import (
    SIDES,
    Predictor,
    item_reg_option,
    max_raters_option,
    user_reg_option,
)
from sqlrec.models.predictors.factors import Factorisation, factor_constants, factors_option
from sqlrec.models.profiles import profile_steps
from sqlrec.models.rankers.affinity import item_pass
from sqlrec.result import Result
from sqlrec.settings import option

_COVERAGE = 0.8
# The standard normal's 90th percentile.
_NORMAL_MARGIN = 1.2816
_STARTING_MIX = {"taste": 0.65, "audience": 0.3, "ease": 0.3, "peers": 0.3}
_STARTING_MIX_WITH_FACTORS = {"taste": 0.3, "audience": 0.15, "ease": 0.15, "peers": 0.15, "factors": 0.6}
_UNCERTAINTIES = ("base", "user_scatter", "item_scatter", "disagreement", "thin_evidence", "light_user")
_FACTORS = 16
_FEWEST_RATINGS_FOR_FACTORS = 1000
# The sweeps before the trial, without its held-out ratings, and those that then take them in.
_TRIAL_SWEEPS, _LAST_SWEEPS = 10, 2
_FACTORISATION = Factorisation(SIDES)
# Each term is shrunk as if this many neighbours of typical weight had shown no residual.
_CAUTION = 5.0
_FEWEST_HELD_OUT = 40
_ENOUGH_HELD_OUT = 20_000
# Users are compared through this many raters of each item, once that would halve the work.
_PANEL = 250
# Beside factors, similar users add little to a prediction on so much data.
_PANEL_WITH_FACTORS = 100


@dataclass(frozen=True)
class Blend(Predictor):
    name = "blend"
    default_ranker = "ease"
    links_items = True
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"item_neighbours": (100, 200, 400)}

    user_reg: float | None = user_reg_option(None)
    item_reg: float | None = item_reg_option(None)
    user_neighbours: int = option(100, int, "How many similar users each user keeps.", at_least=1)
    item_neighbours: int = option(200, int, "How many similar items each item keeps.", at_least=1)
    max_raters: int | None = max_raters_option(None)
    factors: int | None = factors_option(at_least=0)

    def sides(self) -> tuple[str, ...]:
        return ("user", "item")

    def steps(self, values: Values) -> list[Step]:
        if not values["factors"]:
            return [self._calibration(values), *_linking(values)]
        return [
            *_FACTORISATION.start(values["factors"]),
            *_FACTORISATION.sweeps(_TRIAL_SWEEPS, holding_out=True),
            self._calibration(values),
            *_FACTORISATION.sweeps(_LAST_SWEEPS, first=_TRIAL_SWEEPS + 1),
            *_FACTORISATION.finish(),
            *_linking(values),
        ]

    def _calibration(self, values: Values) -> Trial:
        """Fit a trial model on nine tenths of the ratings, and learn from its errors on the rest."""
        fixed = {
            "tenth": share_of_draws(0.1),
            "calibrating_share": share_of_draws(_ENOUGH_HELD_OUT / (values["ratings"] / 10)),
            "scale": (values["low"], values["high"]),
            "max_raters": values["max_raters"],
            **dict.fromkeys(("by_events", "reads_events"), False),
        }
        steps = [
            Estimate("held_out_ratings", _require_enough),
            Table("held_out_ratings"),
            Table("retained_ratings", serves_as=["ratings", "current_ratings"]),
            *profile_steps(None in (self.user_reg, self.item_reg)),
            *([Table("user_panel")] if values["max_raters"] else []),
            *_linking(values, only="held_out_users"),
            *([Table("user_vectors"), Table("item_vectors")] if values["factors"] else []),
            Answer("blend_terms", users="held_out_ratings", pairs="held_out_pairs"),
            Estimate("mix_sample", _mix),
            *([Estimate("blind_sample", _blind_margin)] if values["factors"] else []),
            Estimate("margin_sample", _margins),
        ]
        return Trial(steps, list(_starting_numbers(values)), fixed, lambda: _uncalibrated(values))

    def constants(self, values: Values) -> dict[str, Any]:
        crowded = self.max_raters is None and values.get("user_work", 0) > 2 * _PANEL * values["ratings"]
        factors = _factors(values)
        return {
            **(factor_constants(factors) if factors else {"factors": 0, "factors_weight": 0}),
            "caution": _CAUTION,
            "blind_margin": _NORMAL_MARGIN * values["unit"],
            "max_raters": (_PANEL_WITH_FACTORS if factors else _PANEL) if crowded else values["max_raters"],
            "item_overlap": values["min_overlap"],
            **dict.fromkeys(("user_nearness", "item_nearness"), "links"),
        }

    def rows_per_user(self, values: Values, pairs: float) -> float:
        reached = min(values["items"], self.item_neighbours * values["ratings"] / values["users"])
        return float(pairs + 3 * min(pairs, reached))


def _factors(values: Values) -> int:
    if "factors" in values:
        return int(values["factors"])
    is_fitted_without = "taste_weight" in values
    tell_nothing = not values["deviation"] or values["ratings"] < _FEWEST_RATINGS_FOR_FACTORS
    return 0 if is_fitted_without or tell_nothing else _FACTORS


def _starting_mix(values: Values) -> Mapping[str, float]:
    return _STARTING_MIX_WITH_FACTORS if values["factors"] else _STARTING_MIX


def _starting_numbers(values: Values) -> dict[str, float]:
    return {
        **{f"{term}_weight": weight for term, weight in _starting_mix(values).items()},
        **{f"{sign}_margin": _NORMAL_MARGIN if sign == "base" else 0.0 for sign in _UNCERTAINTIES},
        **({"blind_scatter_margin": _NORMAL_MARGIN} if values["factors"] else {}),
    }


def _linking(values: Values, only: str | None = None) -> list[Step]:
    return [
        PairPass("user", ["user_links"], refreshed=True, only=only),
        Estimate("user_regulariser"),
        item_pass(values, "item_links"),
        Table("item_weights"),
    ]


def _require_enough(held_out: Result, values: Values) -> Mapping[str, float]:
    if not (values["deviation"] and _FEWEST_HELD_OUT <= len(held_out) < values["ratings"]):
        raise TooFewRows
    return {}


def _uncalibrated(values: Values) -> Mapping[str, float]:
    if values["deviation"]:
        note("There are too few ratings to hold a tenth out, so the mix and the intervals are uncalibrated.")
    return _starting_numbers(values)


def _mix(sample: Result, values: Values) -> Mapping[str, float]:
    from sqlrec.estimators.regression import ridge_towards

    if len(sample) < _FEWEST_HELD_OUT:
        raise TooFewRows
    start = _starting_mix(values)
    weights = ridge_towards(list(start.values()), [[*map(row.__getitem__, start), row.x] for row in sample])
    return {f"{term}_weight": weight for term, weight in zip(start, weights, strict=True)}


def _blind_margin(sample: Result, values: Values) -> Mapping[str, float]:
    errors = sorted(row.error for row in sample)
    is_enough = len(errors) >= _FEWEST_HELD_OUT
    return {"blind_scatter_margin": errors[int(_COVERAGE * len(errors))] if is_enough else _NORMAL_MARGIN}


def _margins(sample: Result, values: Values) -> Fitted:
    from sqlrec.estimators.regression import margins

    found = {
        f"{sign}_margin": each
        for sign, each in zip(_UNCERTAINTIES, margins(list(sample), _COVERAGE), strict=True)
    }
    start = _starting_numbers(values)
    return Fitted("blend", found, [start, {name: values.get(name, 0) for name in start} | found])
