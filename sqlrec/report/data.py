"""The report on the ratings: scale, sparsity and the long tail."""

import numpy as np

from sqlrec.models.model import Model
from sqlrec.report.charts import BLUE, ORANGE, drawn, new_chart
from sqlrec.report.markup import Markup, side_by_side, tiles, titled


def section(model: Model) -> Markup:
    facts = model.fit.facts
    figures = {name.title(): f"{getattr(facts, name):,}" for name in ("ratings", "users", "items")} | {
        "Pairs with a rating": f"{100 * facts.ratings / facts.users / facts.items:.3g}%",
        "Scale": f"{facts.low:g} to {facts.high:g}",
        "Mean rating": f"{facts.mean:.2f}",
    }
    return titled("The data", tiles(figures), side_by_side(_spread(model), long_tail(model, "ratings")))


def _spread(model: Model) -> Markup:
    spread = model.engine.arrays(model.scope().select("rating_spread"))
    axes = new_chart("How people rate", "Rating", "Ratings")
    narrowest = np.diff(spread["rating"]).min() if len(spread["rating"]) > 1 else 1
    axes.bar(spread["rating"], spread["ratings"], 0.8 * narrowest, color=BLUE)
    return drawn(axes, f"The standard deviation is {model.fit.facts.deviation:.2f}.")


def long_tail(model: Model, unit: str) -> Markup:
    axes = new_chart("The long tail", "The top items, or the most active users (%)", f"Their {unit} (%)")
    held = {}
    for side, colour in (("item", BLUE), ("user", ORANGE)):
        tail = model.engine.arrays(model.scope().with_values(side=side).select("long_tail"))
        subjects, ratings = (
            100 * np.cumsum([0, *counts]) / counts.sum()
            for counts in (tail["subjects"], tail["subjects"] * tail["n"])
        )
        axes.plot(subjects, ratings, color=colour, label=f"{side}s")
        held[side] = np.interp(10, subjects, ratings)
    return drawn(
        axes,
        f"The top tenth of the items has {held['item']:.0f}% of the {unit}; "
        f"the top tenth of the users has {held['user']:.0f}%.",
    )
