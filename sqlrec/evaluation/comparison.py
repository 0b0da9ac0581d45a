"""`compare`: how far each method is from the best, and whether that could be chance."""

import math
from collections.abc import Sequence
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.evaluation.trials import Outcome

USUAL_METHODS = ("baseline", "ebcr", "unified", "blend")
MEASURES = ("mae", "rmse", "ndcg")
USUAL_RANKERS = ("popular", "trending", "again", "ease", "next")


def loss(figures: dict[str, Any], measure: str) -> float:
    """The measure, turned so that less is better."""
    value = figures[measure]
    return math.inf if value is None else float(-value if measure == "ndcg" else value)


def compared(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    measured = [(outcome, outcome.figures()) for outcome in outcomes]
    rows = []
    for outcome, figures in measured:
        rivals = [rival for rival in measured if rival[0].label == outcome.label]
        row = {"method": outcome.method.written(), **outcome.label}
        for measure in outcome.splitter.measures:
            best, best_figures = min(rivals, key=lambda rival: loss(rival[1], measure))
            gap = error = p = None
            if best is not outcome and figures[measure] is not None:
                gap = figures[measure] - best_figures[measure]
                error, p = _paired(outcome, best, measure)
                if error and measure == "rmse":  # From squared errors to their root, by the delta method.
                    error /= figures[measure] + best_figures[measure]
            row |= {
                measure: figures[measure],
                f"{measure}_gap": gap,
                f"{measure}_gap_se": error,
                f"{measure}_p": p,
            }
        rows.append(row | {name: figures[name] for name in outcome.splitter.compared})
    return rows


def _paired(outcome: Outcome, best: Outcome, measure: str) -> tuple[float | None, float]:
    """The standard error of the difference, and the two-sided p-value of Wilcoxon's test."""
    engine = outcome.splitter.engine
    scope = Scope(engine.dialect).with_values(measure=measure)
    [found] = engine.fetch(
        scope.select("paired_test", own_metrics=outcome.metrics(), best_metrics=best.metrics())
    )
    return found.standard_error, math.erfc(abs(found.z or 0) / math.sqrt(2))
