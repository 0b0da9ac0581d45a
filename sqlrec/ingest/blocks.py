"""Ratings in blocks, as the Netflix Prize wrote them: a line `12:` names the item of the rows below it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from sqlrec.ingest.text import NumberedRow

_HEADING = re.compile(r"(\S*\d\S*):")
_LOOKED_AT = 20


def _item_of(cells: list[str]) -> str | None:
    heading = cells and not "".join(cells[1:]).strip() and _HEADING.fullmatch(cells[0].strip())
    return heading[1] if heading else None


def unblocked(rows: Iterator[NumberedRow]) -> Iterator[NumberedRow]:
    """Each row with its block's item in second place; or the rows as they are, if they are not in blocks."""
    head = list(islice(rows, _LOOKED_AT))
    filled = [cells for _, cells in head if "".join(cells).strip()]
    first = next((place for place, cells in enumerate(filled) if sum(map(bool, cells)) > 1), 1)
    # A title such as `2024:` stands over a header, whose words hold no digits.
    if not (
        0 < first < len(filled) and _item_of(filled[first - 1]) and re.search(r"\d", "".join(filled[first]))
    ):
        return chain(head, rows)
    return _with_items(chain(head, rows))


def _with_items(rows: Iterator[NumberedRow]) -> Iterator[NumberedRow]:
    item = None
    for line, cells in rows:
        if heading := _item_of(cells):
            item = heading
        else:
            yield line, [cells[0], item, *cells[1:]] if item and "".join(cells).strip() else cells
