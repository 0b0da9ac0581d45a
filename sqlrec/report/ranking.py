"""The report on a ranker of events: how it does against the plain lists, and what it listens to."""

import numpy as np

from sqlrec.errors import SettingsError, StateError
from sqlrec.evaluation import splitter_for
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import OWN, run_trials
from sqlrec.evaluation.workbench import workbench
from sqlrec.models.model import Model
from sqlrec.models.rankers.next.signals import OF_ITEMS
from sqlrec.report.charts import BLUE, GREY, ORANGE, drawn, new_chart
from sqlrec.report.markup import Markup, paragraph, side_by_side, tiles, titled
from sqlrec.result import Result


def quality(model: Model) -> Markup:
    with workbench(model.engine) as engine:
        try:
            splitter = splitter_for(engine, [model.fit.unfitted()], Splitting(), by_time=True)
            outcome = run_trials(splitter)[0]
        except (SettingsError, StateError):
            return titled("The lists", paragraph("There are too few events to hold some out."))
        figures = {name: outcome.figures_of(name) for name in (OWN, *splitter.plain_lists)}
        fifths = outcome.calibration()

    horizon = model.method.ranking.horizon
    hidden = f"the last {horizon}" if horizon else "what users did last"
    method = paragraph(
        f"The same settings were fitted again without {hidden}, and {figures['model']['test_users']:,} "
        "users' top tens were measured against that. More nDCG is better. The plain lists hold the items "
        "with most users, those with most events just now, and each user's own again."
    )
    axes = new_chart("Against the plain lists", "", "nDCG@10")
    kinds = {"new_ndcg": ("new items", BLUE), "repeat_ndcg": ("repeats", ORANGE)}
    shown = [kind for kind in kinds if figures["model"][kind] is not None]
    for place, kind in enumerate(shown):
        across = np.arange(len(figures)) + 0.4 * (place - (len(shown) - 1) / 2)
        bars = axes.bar(
            across,
            [each[kind] or 0 for each in figures.values()],
            0.38,
            color=kinds[kind][1],
            label=kinds[kind][0],
        )
        axes.bar_label(bars, fmt="%.2f", fontsize=8)
    axes.set_xticks(range(len(figures)), ["this model", *splitter.plain_lists])
    axes.margins(y=0.3)
    chart = drawn(
        axes, "Each list is measured twice: on the items that were new to their user, and on the repeats."
    )
    overall = {
        f"nDCG@10, {name.replace('model', 'this model')}": f"{each['ndcg'] or 0:.3f}"
        for name, each in figures.items()
    }
    return titled(
        "The lists", method, tiles(overall), side_by_side(chart, *([_calibration(fifths)] if fifths else []))
    )


def _calibration(fifths: Result) -> Markup:
    axes, across = (
        new_chart("Are the scores true chances?", "Fifth of the listed items, by score", "%"),
        np.arange(len(fifths)),
    )
    for shift, name, colour in ((-0.2, "mean_score", GREY), (0.2, "share_taken", BLUE)):
        shares = [100 * row[name] for row in fifths]
        bars = axes.bar(across + shift, shares, 0.38, color=colour, label=name.replace("_", " "))
        axes.bar_label(bars, fmt="%.1f", fontsize=8)
    axes.set_xticks(across, [str(row.fifth) for row in fifths])
    axes.margins(y=0.3)
    return drawn(
        axes, "This is the calibration. Where a score is a true chance, the two bars are equally tall."
    )


def signals(model: Model) -> Markup:
    labels = model.fit.ranker.signals
    if not (labels and model.fit.facts.event_users):
        return Markup()
    build = model.answering(model.engine.prepared(model.scope().select("some_users"))).run(
        model.fit.placing(10)
    )
    parts = model.engine.fetch(build.scope.select("signal_shares"))
    axes = new_chart("What each signal contributes", "Mean part of a listed item's log-score", "")
    colours = [GREY if row.signal in OF_ITEMS else BLUE for row in parts]
    axes.barh([labels[row.signal] for row in parts], [row.part for row in parts], color=colours)
    axes.grid(axis="y", visible=False)
    users = build.count("targets")
    caption = f"Over {users:,} users' top tens. Blue depends on the user, and grey does not."
    return titled("The signals", side_by_side(drawn(axes, caption)))
