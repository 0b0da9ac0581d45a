"""`--basket-per-line`: each line is one basket, and each cell an item."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from sqlrec.errors import InputError
from sqlrec.ingest.layout import filled_width
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import BASKETS, EVENTS, Choice
from sqlrec.ingest.roles.samples import Column, columns_of
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.staging import Staged
from sqlrec.messages import inform

_HEADING = re.compile(r"(item|product|article|sku|basket|column|v)(s|\(s\))?[ _]?\d*", re.IGNORECASE)
_NUMBERING = re.compile(r"|t?id|(transaction|basket|order)[ _]?(id|no)?", re.IGNORECASE)
_PADDING = ("", "NaN", "nan", "NULL")


def stage_baskets(reader: Reader, source: Any, missing: Collection[str]) -> Staged:
    sheet = reader.open(source, BASKETS)
    reader.stage_rows(["place", "item"], _items(sheet, missing))
    listed = reader.scope.select(
        "listed_baskets", listed="(select line, place::int as place, item from cells)"
    )
    reader.run(f"create or replace table written as select line, item as c0, basket as c1 from ({listed})")
    [(baskets,)] = reader.run("select count(distinct c1) from written")
    inform(f"{sheet.label}: baskets = lines ({baskets:,} of them), items = cells")
    return Staged(reader, sheet, Choice([Column("item"), Column("basket")], {"item": 0, "basket": 1}), True)


def _items(sheet: Sheet, missing: Collection[str]) -> Iterator[tuple[int, int, str]]:
    if not sheet.head:
        raise InputError(f"{sheet.label} is empty.")
    top, *below = (cells[: filled_width(cells)] for _, cells in sheet.head)
    has_header = sheet.headed or _is_header(top, below)
    if (len(EVENTS.recognised(top, {})) > 1 and not _is_header(top, below)) or any(
        column.holds_lists() for column in columns_of(top, below)
    ):
        raise InputError(
            f"{sheet.label} has the columns {', '.join(top[:30])}, so its cells are not all items.\n"
            "Load it without --basket-per-line."
        )
    if any(column.holds_booleans() for column in columns_of(top, below)):
        raise InputError(
            f"{sheet.label} has a column for each item, with true or false in it.\n"
            "Load it with `sqlrec load --wide --implicit --user 0`."
        )
    if has_header and not sheet.headed:
        inform(f"{sheet.label}: passed over a header")
    # A line may begin with its own number, or with how many items it holds.
    counts_items = all(cells[0] == str(sum(map(bool, cells[1:]))) for cells in below)
    first = int(has_header and (bool(_NUMBERING.fullmatch(top[0])) or counts_items))
    # A spreadsheet that opened the file as one column saves each line in quotes.
    is_quoted = all(len(cells) == 1 for cells in [top, *below]) and sheet.separator == ","
    is_quoted &= sum("," in cells[0] for cells in [top, *below]) > len(sheet.head) / 2
    for line, cells in islice(sheet.rows, int(has_header), None):
        items = (cell.strip() for cell in (",".join(cells).split(",") if is_quoted else cells[first:]))
        yield from (
            (line, place, item) for place, item in enumerate(items) if item not in (*_PADDING, *missing)
        )


def _is_header(top: list[str], below: list[list[str]]) -> bool:
    """`Item 1,Item 2` or `0,1,2`, as wide as any line, and with no cell that comes again as an item."""
    names = top[1:] if _NUMBERING.fullmatch(top[0]) else top
    is_numbered = names == list(map(str, range(len(names)))) and len(names) > 1
    recurs = set(names) & {cell for cells in below for cell in cells[len(top) - len(names) :]}
    are_headings = is_numbered or all(map(_HEADING.fullmatch, names))
    are_alike = any(
        _HEADING.fullmatch(cell) or (is_numbered and cell.isdecimal())
        for cells in below
        for cell in cells[1:]
    )
    return bool(below and names) and are_headings and not recurs and not are_alike
