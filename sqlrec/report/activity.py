"""The report on the events: activity over time, repeats and the long tail."""

from collections.abc import Iterator

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

from sqlrec.models.model import Model
from sqlrec.report.charts import BLUE, ORANGE, drawn, new_chart
from sqlrec.report.data import long_tail
from sqlrec.report.markup import Markup, side_by_side, tiles, titled

_MOST_BARS = 70


def section(model: Model) -> Markup:
    facts = model.fit.facts
    figures = {
        "Events": f"{facts.events:,}",
        "Users": f"{facts.event_users:,}",
        "Items": f"{facts.event_items:,}",
        "Repeats": f"{facts.repeat_share:.0%}",
        "Users who came back": f"{facts.returning_users / max(facts.event_users, 1):.0%}",
    }
    tail = [long_tail(model, "user-item pairs")] if facts.users and not model.method.predicts else []
    return titled("The events", tiles(figures), side_by_side(*_over_time(model), *tail))


def _over_time(model: Model) -> Iterator[Markup]:
    days = model.engine.arrays(model.scope().select("daily_activity"))
    if not len(numbers := days["day_number"].astype(int)):
        return
    span = np.ptp(numbers) + 1
    width = 1 if span <= _MOST_BARS else 7 * -(-span // (7 * _MOST_BARS))
    bar = (numbers - numbers[0]) // width
    events, repeats = (np.bincount(bar, days[name].astype(float)) for name in ("events", "repeats"))
    starts = (numbers[0] + width * np.arange(len(events))).astype("datetime64[D]")
    axes = new_chart("Activity over time", "", "Events a day" if width == 1 else f"Events in {width} days")
    axes.bar(starts, events - repeats, 0.85 * width, color=BLUE, label="new to the user")
    axes.bar(starts, repeats, 0.85 * width, bottom=events - repeats, color=ORANGE, label="repeats")
    axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=8))  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    axes.margins(y=0.25)
    yield drawn(axes, "A repeat is an item that its user had taken before. Rows with no user count as new.")
