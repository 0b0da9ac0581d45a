"""`compare`: how far each method is from the best, and whether that could be chance."""

import math
from collections.abc import Sequence
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.engines import Engine
from sqlrec.evaluation import by_time
from sqlrec.evaluation.trials import Outcome

USUAL_METHODS = ("baseline", "ebcr", "unified", "blend")
MEASURES = ("mae", "rmse", "ndcg")
USUAL_RANKERS = ("popular", "trending", "again", "ease", "next")
_OF_EVENTS = ("new_ndcg", "repeat_ndcg", "catalogue_coverage", "seconds")
_ALSO_SHOWN = ("popular_ndcg", "neighbour_share", "catalogue_coverage", "seconds")


def loss(figures: dict[str, Any], measure: str) -> float:
    """The measure, turned so that less is better."""
    value = figures[measure]
    return math.inf if value is None else float(-value if measure == "ndcg" else value)


def compared(engine: Engine, outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    measured = [(outcome, outcome.figures(engine)) for outcome in outcomes]
    rows = []
    for outcome, figures in measured:
        rivals = [rival for rival in measured if rival[0].given == outcome.given]
        row = {"method": outcome.method.written(), **({"given": outcome.given} if outcome.given else {})}
        for measure in MEASURES:
            best, best_figures = min(rivals, key=lambda rival: loss(rival[1], measure))
            gap = error = p = None
            if best is not outcome and figures[measure] is not None:
                gap = figures[measure] - best_figures[measure]
                error, p = _paired(engine, outcome, best, measure)
                if error and measure == "rmse":  # From squared errors to their root, by the delta method.
                    error /= figures[measure] + best_figures[measure]
            row |= {
                measure: figures[measure],
                f"{measure}_gap": gap,
                f"{measure}_gap_se": error,
                f"{measure}_p": p,
            }
        rows.append(row | {name: figures[name] for name in _ALSO_SHOWN})
    return rows


def compared_by_time(engine: Engine, outcomes: Sequence[by_time.Outcome]) -> list[dict[str, Any]]:
    measured = [(outcome, outcome.figures(engine)) for outcome in outcomes]
    rows = []
    for outcome, figures in measured:
        rivals = (rival for rival in measured if rival[0].users == outcome.users)
        best, best_figures = min(rivals, key=lambda rival: loss(rival[1], "ndcg"))
        gap = None if best is outcome or figures["ndcg"] is None else figures["ndcg"] - best_figures["ndcg"]
        error, p = (None, None) if gap is None else _paired(engine, outcome, best, "ndcg")
        row = {"method": outcome.method.written(), "users": outcome.users, "ndcg": figures["ndcg"]}
        rows.append(
            row
            | {"ndcg_gap": gap, "ndcg_gap_se": error, "ndcg_p": p}
            | {name: figures[name] for name in _OF_EVENTS}
        )
    return rows


def _paired(
    engine: Engine, outcome: Outcome | by_time.Outcome, best: Outcome | by_time.Outcome, measure: str
) -> tuple[float | None, float]:
    """The standard error of the difference, and the two-sided p-value of Wilcoxon's test."""
    scope = Scope(engine.dialect).with_values(measure=measure)
    [found] = engine.fetch(
        scope.select("paired_test", own_metrics=outcome.metrics, best_metrics=best.metrics)
    )
    return found.standard_error, math.erfc(abs(found.z or 0) / math.sqrt(2))
