"""The report on a ranker of events: how it does against the plain lists, and what it listens to."""

import numpy as np

from sqlrec.errors import SettingsError, StateError
from sqlrec.evaluation import by_time
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.workbench import workbench
from sqlrec.execution.lists import list_places
from sqlrec.models.model import Model
from sqlrec.report.charts import BLUE, GREY, ORANGE, drawn, new_chart
from sqlrec.report.markup import Markup, paragraph, side_by_side, tiles, titled

_SAMPLED_USERS = 300
_SIGNALS = {
    "together": "Taken by the same people",
    "follows": "Taken soon after",
    "near": "Taken around the same time",
    "walk": "Two links away",
    "alike": "Alike in words",
    "again": "Taken before",
    "popular": "Many users",
    "trending": "Many events lately",
    "rising": "Many events just now",
}


def quality(model: Model) -> Markup:
    with workbench(model.engine) as engine:
        try:
            cuts = by_time.cuts_of(engine, by_time.every_event(engine), model.method, Splitting())
            outcome = by_time.run_trials(engine, [model.method], cuts, 10)[0]
        except (SettingsError, StateError):
            return titled("The lists", paragraph("There are too few events to hold some out."))
        figures = {name: outcome.figures_of(engine, name) for name in ("model", *by_time.PLAIN_LISTS)}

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
    axes.set_xticks(range(len(figures)), ["this model", *by_time.PLAIN_LISTS])
    axes.margins(y=0.3)
    chart = drawn(
        axes, "Each list is measured twice: on the items that were new to their user, and on the repeats."
    )
    overall = {
        f"nDCG@10, {name.replace('model', 'this model')}": f"{each['ndcg'] or 0:.3f}"
        for name, each in figures.items()
    }
    return titled("The lists", method, tiles(overall), side_by_side(chart))


def signals(model: Model) -> Markup:
    if model.values["ranker"] != "next" or not model.values["event_users"]:
        return Markup()
    users = model.scope().read("user_versions")  # A version is a hash, so its low digits are a fair draw.
    some = f"select user_id from {users} order by version % 65536, user_id limit {_SAMPLED_USERS}"
    batch = model.batch(model.engine.prepared(some))
    scope = batch.scope.with_values(n=10)
    scope = batch.holding("listed_pairs", scope.bind(list_places=list_places(batch, scope)))
    parts = model.engine.fetch(scope.select("signal_shares"))
    axes = new_chart("What each signal contributes", "Mean part of a listed item's log-score", "")
    colours = [GREY if row.signal in ("popular", "trending", "rising") else BLUE for row in parts]
    axes.barh([_SIGNALS[row.signal] for row in parts], [row.part for row in parts], color=colours)
    axes.grid(axis="y", visible=False)
    caption = f"Over {batch.size:,} users' top tens. Blue comes from a user's own items, and grey does not."
    return titled("The signals", side_by_side(drawn(axes, caption)))
