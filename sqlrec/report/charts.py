"""Charts in one style, as images inside the page. Users' text never goes into one."""

import base64
import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sqlrec.report.markup import Markup, tag

BLUE, ORANGE, GREY = "#2b6cb0", "#dd6b20", "#a0aab4"


def new_chart(title: str, across: str, up: str) -> Axes:
    axes = Figure(figsize=(5, 3.2), layout="constrained").add_subplot(xlabel=across, ylabel=up)
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e8ecf0")
    axes.set_axisbelow(True)
    return axes


def drawn(axes: Axes, caption: str) -> Markup:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)
    image, figure = io.BytesIO(), axes.figure
    assert isinstance(figure, Figure)
    figure.savefig(image, format="svg", metadata={"Date": None})
    source = "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
    return tag("figure", tag("img", src=source, alt=axes.get_title("left")), tag("figcaption", caption))
