"""The default: four neighbourhood terms and a factor model, mixed as held-out ratings advise."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from sqlrec.estimators import Fitted
from sqlrec.execution.draws import share_of_draws
from sqlrec.execution.steps import Answer, Estimate, GiveUp, Let, PairPass, Step, Table, Targets, Trial
from sqlrec.facts import SIDES
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, Predictor, Traits, max_raters_option
from sqlrec.models.predictors.factors import Factorisation, factor_constants, factors_option
from sqlrec.models.profiles import profile_steps
from sqlrec.models.rankers.affinity import item_pass
from sqlrec.result import Result
from sqlrec.settings import option

_COVERAGE = 0.8
# The standard normal's 90th percentile.
_NORMAL_MARGIN = 1.2816


class _Term(NamedTuple):
    weight: str  # Its name in `parameters`.
    label: str
    start: float | None
    start_with_factors: float


_TERMS = {
    "rated_alike": _Term("taste_weight", "Items rated\nalike", 0.65, 0.3),
    "same_raters": _Term("audience_weight", "Items with the\nsame raters", 0.3, 0.15),
    "ease": _Term("ease_weight", "Items that\nEASE links", 0.3, 0.15),
    "peers": _Term("peers_weight", "Similar\nusers", 0.3, 0.15),
    "factors": _Term("factors_weight", "Factors", None, 0.6),
}
_UNCERTAINTIES = ("base", "user_scatter", "item_scatter", "disagreement", "thin_evidence", "light_user")
_FACTORS = 16
_FEWEST_RATINGS_FOR_FACTORS = 1000
# The sweeps before the trial, without its held-out ratings, and those that then take them in.
_FEWEST_TRIAL_SWEEPS, _MOST_TRIAL_SWEEPS, _LAST_SWEEPS = 3, 10, 2
# The share by which a sweep must lower the held-out error to earn another. It is less where there are fewer
# users and items than this, since their vectors are most of a sweep's cost.
_WORTHWHILE_GAIN, _MANY_VECTORS = 0.0015, 250_000
_FEWEST_HELD_OUT_TO_STOP = 1000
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
    has_a_first_part = True
    terms: ClassVar[Mapping[str, str]] = {term.weight: term.label for term in _TERMS.values()}
    grid: ClassVar[Grid] = {"item_neighbours": (100, 200, 400)}

    user_reg: float | None = None
    item_reg: float | None = None
    user_neighbours: int = option(100, int, "How many similar users each user keeps.", at_least=1)
    item_neighbours: int = option(200, int, "How many similar items each item keeps.", at_least=1)
    max_raters: int | None = max_raters_option(None)
    factors: int | None = factors_option(at_least=0)

    def sides(self) -> tuple[str, ...]:
        return SIDES

    def steps(self, fit: Fit) -> list[Step]:
        if not fit.traits.factors:
            return [*_holding_out(fit), self._calibration(fit), *_linking(fit)]
        # An export has no driver to stop it, so it takes as many sweeps as the fit took.
        sweeps = int(fit.parameters.get("trial_sweeps", _MOST_TRIAL_SWEEPS))
        return [
            *_holding_out(fit),
            *_FACTORISATION.start(fit.traits.factors),
            *_FACTORISATION.sweeps(sweeps, holding_out=True, checking=[Estimate("factors_error", _progress)]),
            self._calibration(fit),
            *_FACTORISATION.last_sweeps(_LAST_SWEEPS, first=_MOST_TRIAL_SWEEPS + 1),
            *_FACTORISATION.finish(),
            *_linking(fit),
        ]

    def _calibration(self, fit: Fit) -> Trial:
        """Fit a trial model on nine tenths of the ratings, and learn from its errors on the rest."""
        facts, has_factors = fit.facts, fit.traits.factors > 0
        steps = [
            Let({"max_raters": fit.traits.max_raters, "reads_events": False}),
            Estimate("held_out_ratings", _require_enough),
            Table("retained_ratings", serves_as=["current_ratings"]),
            *profile_steps(None in (self.user_reg, self.item_reg), (facts.low, facts.high)),
            *([Table("user_panel")] if fit.has_panel else []),
            *_linking(fit, only="held_out_users"),
            *([Table("user_vectors"), Table("item_vectors")] if has_factors else []),
            Targets("held_out_ratings", "current_ratings"),
            *self.holding(),
            Answer("held_out_pairs", serves_as=["target_pairs"]),
            Answer("blend_terms", self.rows_per_user(fit, facts.ratings / facts.users / 10)),
            Estimate("mix_sample", _mix),
            *([Estimate("blind_sample", _blind_margin)] if has_factors else []),
            Estimate("margin_sample", _margins),
        ]
        kept = [*_starting_numbers(fit), "held_out_rmse", "held_out_ratings"]
        return Trial(steps, kept, lambda: _uncalibrated(fit))

    def traits(self, fit: Fit) -> Traits:
        facts = fit.facts
        usual = _FACTORS if facts.deviation and facts.ratings >= _FEWEST_RATINGS_FOR_FACTORS else 0
        factors = int(fit.parameters.get("factors", usual)) if self.factors is None else self.factors
        is_crowded = facts.user_work > 2 * _PANEL * facts.ratings
        return Traits(
            latent="factors" if factors else "none",
            factors=factors,
            max_raters=(_PANEL_WITH_FACTORS if factors else _PANEL) if is_crowded else 0,
            user_nearness="links",
            item_nearness="links",
            pools_from="linked users",
            blind_margin=_NORMAL_MARGIN * fit.unit,
            blind_scatter_margin=fit.weight("blind_scatter_margin"),
        )

    def constants(self, fit: Fit) -> dict[str, Any]:
        fitted = ("user_regulariser", *(f"{sign}_margin" for sign in _UNCERTAINTIES))
        return {
            **factor_constants(fit),
            **{name: fit.weight(name) for name in fitted},
            **{f"{name}_weight": fit.weight(term.weight) for name, term in _TERMS.items()},
            "caution": _CAUTION,
            "item_overlap": fit.min_overlap,
        }

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        reached = min(fit.facts.items, self.item_neighbours * fit.facts.ratings / fit.facts.users)
        return float(pairs + 3 * min(pairs, reached))


def _holding_out(fit: Fit) -> list[Step]:
    """An export has its numbers already, and needs no held-out ratings."""
    share = share_of_draws(_ENOUGH_HELD_OUT / (fit.facts.ratings / 10))
    return (
        []
        if "base_margin" in fit.parameters
        else [Let({"calibrating_share": share}), Table("held_out_ratings")]
    )


def _progress(error: Result, fit: Fit) -> Fitted:
    [(held_out, rmse)], sweeps = error, fit.weight("trial_sweeps") + 1
    worthwhile = _WORTHWHILE_GAIN * min((fit.facts.users + fit.facts.items) / _MANY_VECTORS, 1)
    can_tell = sweeps >= _FEWEST_TRIAL_SWEEPS and held_out >= _FEWEST_HELD_OUT_TO_STOP
    has_stalled = can_tell and rmse > (1 - worthwhile) * fit.weight("factors_rmse")
    reached = {"factors_rmse": rmse or 0}
    return Fitted("factors", reached | {"trial_sweeps": sweeps}, [reached], has_stalled)


def _starting_mix(fit: Fit) -> dict[str, float]:
    starts = {
        name: term.start_with_factors if fit.traits.factors else term.start for name, term in _TERMS.items()
    }
    return {term: start for term, start in starts.items() if start}


def _starting_numbers(fit: Fit) -> dict[str, float]:
    return {
        **{_TERMS[term].weight: weight for term, weight in _starting_mix(fit).items()},
        **{f"{sign}_margin": _NORMAL_MARGIN if sign == "base" else 0.0 for sign in _UNCERTAINTIES},
        **({"blind_scatter_margin": _NORMAL_MARGIN} if fit.traits.factors else {}),
    }


def _linking(fit: Fit, only: str | None = None) -> list[Step]:
    return [
        PairPass("user", ["user_links"], refreshed=True, only=only),
        Estimate("user_regulariser"),
        item_pass(fit, "item_links"),
        Table("item_weights"),
    ]


def _require_enough(held_out: Result, fit: Fit) -> None:
    if not (fit.facts.deviation and _FEWEST_HELD_OUT <= len(held_out) < fit.facts.ratings):
        raise GiveUp


def _uncalibrated(fit: Fit) -> Mapping[str, float]:
    if fit.facts.deviation:
        note("There are too few ratings to hold a tenth out, so the mix and the intervals are uncalibrated.")
    return _starting_numbers(fit)


def _mix(sample: Result, fit: Fit) -> Mapping[str, float]:
    from sqlrec.estimators.regression import ridge_towards

    if len(sample) < _FEWEST_HELD_OUT:
        raise GiveUp
    start = _starting_mix(fit)
    weights = ridge_towards(list(start.values()), [[*map(row.__getitem__, start), row.x] for row in sample])
    return {_TERMS[term].weight: weight for term, weight in zip(start, weights, strict=True)}


def _blind_margin(sample: Result, fit: Fit) -> Mapping[str, float]:
    errors = sorted(row.error for row in sample)
    is_enough = len(errors) >= _FEWEST_HELD_OUT
    return {"blind_scatter_margin": errors[int(_COVERAGE * len(errors))] if is_enough else _NORMAL_MARGIN}


def _margins(sample: Result, fit: Fit) -> Fitted:
    from sqlrec.estimators.regression import margins

    found = dict(
        zip((f"{sign}_margin" for sign in _UNCERTAINTIES), margins(list(sample), _COVERAGE), strict=True)
    )
    start = _starting_numbers(fit)
    rmse = math.sqrt(sum(row.error**2 for row in sample) / len(sample))
    quality = {"held_out_rmse": rmse, "held_out_ratings": len(sample)}
    return Fitted("blend", found | quality, [start, {name: fit.weight(name) for name in start} | found])
