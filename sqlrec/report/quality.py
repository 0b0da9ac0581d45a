"""The report on quality: the model's settings, refitted without a fifth of the ratings and tested on it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sqlrec.compiler import Scope
from sqlrec.errors import SettingsError, StateError
from sqlrec.evaluation import splitter_for
from sqlrec.evaluation.splitter import Splitter
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import run_trials
from sqlrec.evaluation.workbench import workbench
from sqlrec.facts import SIDES
from sqlrec.models import method_named
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.report.charts import BLUE, GREY, ORANGE, drawn, new_chart
from sqlrec.report.markup import Markup, paragraph, side_by_side, tiles, titled
from sqlrec.result import Result


@dataclass(frozen=True)
class _Figures:
    overall: dict[str, Any]
    by_count: dict[str, Result]


def section(model: Model) -> Markup:
    with workbench(model.engine) as engine:
        splitter = splitter_for(engine, [model.fit.unfitted()], Splitting(), by_time=False)
        try:
            own = _measured(splitter)
        except (SettingsError, StateError):
            return titled("Quality", paragraph("There are too few ratings to hold some out."))
        plain = Fit(method_named("baseline", {}), model.fit.schema)
        baseline = _measured(replace(splitter, fits=[plain], splitting=Splitting(n=0)))

    figures = {
        "RMSE": own.overall["rmse"],
        "RMSE, baseline": baseline.overall["rmse"],
        "MAE": own.overall["mae"],
        "MAE, baseline": baseline.overall["mae"],
        "nDCG@10": own.overall["ndcg"],
        "nDCG@10, popularity": own.overall["popular_ndcg"],
    }
    method = paragraph(
        f"The same settings were fitted again without {own.overall['test_ratings']:,} of the ratings, and "
        "tested on those. Less error (RMSE, MAE) is better; the baseline knows only how generous each user "
        "is and how well liked each item. More nDCG is better: it measures each user's top ten."
    )
    charts = [_errors(own, baseline, side) for side in SIDES]
    if own.overall["interval_coverage"] is not None:
        charts.append(_calibration(own))
    shown = {name: f"{value:.3f}" for name, value in figures.items() if value is not None}
    return titled("Quality", method, tiles(shown), side_by_side(*charts))


def _measured(splitter: Splitter) -> _Figures:
    by_count: dict[str, Result] = {}

    def break_down(errors: Scope) -> None:
        for side in SIDES:
            by_count[side] = splitter.engine.fetch(errors.with_values(side=side).select("errors_by_count"))

    [outcome] = run_trials(splitter, splitter.splits()[:1], inspect=break_down)
    return _Figures(outcome.figures(), by_count)


def _ranges(groups: Result) -> list[str]:
    return [f"{row.fewest}" if row.fewest == row.most else f"{row.fewest}-{row.most}" for row in groups]


def _errors(own: _Figures, baseline: _Figures, side: str) -> Markup:
    axes = new_chart(f"Error by how much the {side} is known", f"Ratings of the {side}", "RMSE")
    for figures, colour, label in ((baseline, GREY, "baseline"), (own, BLUE, "this model")):
        groups = figures.by_count[side]
        axes.plot(_ranges(groups), [row.rmse for row in groups], "o-", color=colour, label=label)
    return drawn(axes, "The groups hold about equally many test ratings.")


def _calibration(own: _Figures) -> Markup:
    groups = own.by_count["user"]
    axes = new_chart("Do the 80% intervals hold?", "Ratings of the user", "Test ratings inside (%)")
    axes.bar(_ranges(groups), 100 * np.array([row.inside for row in groups]), color=BLUE)
    axes.axhline(80, color=ORANGE)
    axes.set_ylim(0, 100)
    return drawn(
        axes, f"In all, {own.overall['interval_coverage']:.1%} fell inside. The line is the promise."
    )
