"""`compare`: how far each method is from the best, and whether that could be chance."""

import math
from collections.abc import Sequence
from typing import Any

from sqlrec.engines import Engine
from sqlrec.evaluation.trials import Outcome, evaluation_scope

USUAL_METHODS = ("baseline", "ebcr", "unified", "blend")
MEASURES = ("mae", "rmse", "ndcg")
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


def _paired(engine: Engine, outcome: Outcome, best: Outcome, measure: str) -> tuple[float | None, float]:
    """The standard error of the difference, and the two-sided p-value of Wilcoxon's test."""
    scope = (
        evaluation_scope(engine).bind(marks=outcome.marks, best_marks=best.marks).with_values(measure=measure)
    )
    z = engine.fetch(scope.select("signed_ranks"))[0].z or 0
    return engine.fetch(scope.select("difference_error"))[0].standard_error, math.erfc(abs(z) / math.sqrt(2))
