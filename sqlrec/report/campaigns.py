"""The report on campaigns: what each earned, with its interval and its course over time."""

from collections.abc import Iterator

from sqlrec.campaigns.design import Campaign, recorded
from sqlrec.campaigns.effect import Effect
from sqlrec.campaigns.measuring import USUAL_HORIZON, Log
from sqlrec.campaigns.wording import figure
from sqlrec.messages import DAY, counted, day_of
from sqlrec.models.model import Model
from sqlrec.models.ranking import seconds_in
from sqlrec.report.charts import BLUE, GREY, drawn, new_chart
from sqlrec.report.markup import Markup, paragraph, side_by_side, table, tag, titled
from sqlrec.result import Row

_MOST_SHOWN = 20
_LABELS = {"buyers": "Buyers", "events": "Events", "listed_items": "Listed items", "amount": "Amount"}


def section(model: Model) -> Markup:
    if not (campaigns := list(recorded(model.engine).values())):
        return Markup()
    log = Log.of(model.engine, model)
    method = (
        "The figures are means for each user, net of returns. The difference is adjusted for what each user "
        "did before the campaign, and its 95% interval stands under it."
    )
    if len(campaigns) > _MOST_SHOWN:
        method += f" These are the latest {_MOST_SHOWN} of {len(campaigns):,} campaigns."
    return titled("Campaigns", paragraph(method), *(_campaign(log, each) for each in campaigns[:_MOST_SHOWN]))


def _campaign(log: Log, campaign: Campaign) -> Markup:
    days = range(1, round(seconds_in(USUAL_HORIZON) / DAY) + 1)
    effect = Effect.of(log, campaign, [day * DAY for day in days])
    sizes, rows = effect.sizes, [_cells(row) for row in effect.table() if row.treated or row.control]
    figures = [table(["", "Treated", "Control", "Difference"], rows), *_course(effect)] if rows else []
    arms = f"{counted(sizes.treated, 'treated user')}, and {sizes.control:,} in the control."
    return tag(
        "article",
        tag("h3", campaign.name),
        tag("small", f"Begun on {day_of(sizes.first_start)}, with {arms}"),
        paragraph(effect.verdict()),
        *(tag("p", warning, class_="warning") for warning in effect.warnings()),
        side_by_side(*figures),
    )


def _cells(row: Row) -> list[object]:
    def written(value: float | None) -> str:
        return "" if value is None else f"{value:.1%}" if row.measure == "buyers" else figure(value)

    interval = "" if row.low is None else f"{written(row.low)} to {written(row.high)}"
    difference = tag("span", written(row.difference), tag("small", interval))
    return [_LABELS[row.measure], written(row.treated), written(row.control), difference]


def _course(effect: Effect) -> Iterator[Markup]:
    """Only the days that the data covers."""
    covered = (effect.log.arrivals.latest or 0) - effect.sizes.first_start
    points = [
        (seconds / DAY, found.estimate, found.low, found.high)
        for step, seconds in enumerate(effect.horizons)
        if seconds - DAY < covered and (found := effect.difference(effect.headline, step))
        if found.low is not None
    ]
    if not points:
        return
    days, estimates, lows, highs = zip((0, 0, 0, 0), *points, strict=True)
    axes = new_chart(
        "The effect over time", "Days since the list was shown", f"{_LABELS[effect.headline]} per user"
    )
    axes.axhline(0, color=GREY, linewidth=1)
    axes.fill_between(days, lows, highs, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(days, estimates, ".-", color=BLUE)
    axes.set_xlim(0, effect.horizons[-1] / DAY)
    yield drawn(
        axes,
        "The difference so far, with its 95% interval. Judge by the last day: others may stray by chance.",
    )
