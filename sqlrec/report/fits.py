"""The report on the history of fits."""

from collections.abc import Iterator, Sequence

from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from sqlrec.compiler import Scope
from sqlrec.report.charts import BLUE, drawn, new_chart
from sqlrec.report.markup import Markup, paragraph, side_by_side, table, tag, titled
from sqlrec.result import Row
from sqlrec.schema import fits
from sqlrec.schema.fit_log import FIT_LOG

_MOST_LISTED, _MOST_DRAWN = 10, 90


def section(model: fits.StoredModel) -> Markup:
    engine = model.engine
    published = Scope(engine.dialect).bind(fit_log=engine.qualified(FIT_LOG)).read("fits")
    latest = list(engine.fetch(f"select * from {published} order by fitted_at desc limit {_MOST_DRAWN}"))
    states = dict.fromkeys(fits.earlier_ids(engine), ", kept") | {model.fit_id: ", live"}
    rows = [
        _cells(row, states.get(row.fit_id, ""))
        for place, row in enumerate(latest)
        if place < _MOST_LISTED or row.is_live
    ]
    method = paragraph(
        "These are the latest fits. Quality is measured on held-out data: under next it is nDCG@10, "
        "where more is better, and under blend it is RMSE, where less is better."
    )
    alike = [row for row in reversed(latest) if row.method == model.method.name]
    listed = table(["Fit", "Data", "Quality"], rows)
    return titled("The history of fits", method, side_by_side(listed, *_courses(alike)))


def _cells(fit: Row, state: str) -> list[object]:
    data = [f"{fit.users:,} users", *([f"to {fit.latest_event:%Y-%m-%d}"] if fit.latest_event else [])]
    return [
        tag("span", f"{fit.fit_id}: {fit.method}{state}", tag("small", f"{fit.fitted_at:%Y-%m-%d %H:%M}")),
        tag("span", f"{fit.interactions:,} rows", *(tag("small", each) for each in data)),
        "" if fit.quality is None else f"{fit.quality:.3f}",
    ]


def _courses(rows: Sequence[Row]) -> Iterator[Markup]:
    for column, title, form in (("quality", "Quality", "{x:.2f}"), ("interactions", "Rows", "{x:,.0f}")):
        if len(values := [row[column] for row in rows if row[column] is not None]) > 1:
            axes = new_chart(f"{title}, fit by fit", "Fits before the latest", "")
            axes.plot(range(1 - len(values), 1), values, ".-", color=BLUE)
            axes.set_ylim(0, 1.15 * max(values) or 1)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.yaxis.set_major_formatter(StrMethodFormatter(form))
            yield drawn(axes, "Only the fits of the live model's method are drawn.")
