"""HTML from parts. Any string that is not `Markup` is text, and is escaped."""

import html
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any

from sqlrec.messages import printable

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Markup(str):
    """HTML that this package wrote."""


def tag(name: str, *children: object, **attributes: str) -> Markup:
    """A trailing underscore frees an attribute's name from Python's: `class_`."""
    listed = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items())
    inner = "".join(
        child if isinstance(child, Markup) else html.escape(printable(str(child))) for child in children
    )
    return Markup(f"<{name}{listed}>" + ("" if name == "img" else f"{inner}</{name}>"))


def paragraph(text: str) -> Markup:
    return tag("p", text)


def titled(title: str, *parts: Markup) -> Markup:
    return tag("section", tag("h2", title), *parts)


def side_by_side(*parts: Markup) -> Markup:
    return tag("div", *parts, class_="grid")


def tiles(figures: Mapping[str, str]) -> Markup:
    return tag("dl", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in figures.items()))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Markup:
    lines = [("th", header), *(("td", row) for row in rows)]
    return tag("table", *(tag("tr", *(tag(kind, cell) for cell in line)) for kind, line in lines))


def page(title: str, *parts: Markup) -> str:
    style = Markup(files("sqlrec.report").joinpath("page.css").read_text("utf-8"))
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    )
    document = tag(
        "html",
        tag("head", head, tag("title", title), tag("style", style)),
        tag("body", tag("h1", title), *parts),
        lang="en",
    )
    return f"<!doctype html>\n{document}\n"
