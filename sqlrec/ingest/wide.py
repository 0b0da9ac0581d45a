"""`--wide`: a matrix with a row for each user and a column for each item."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from sqlrec.errors import InputError
from sqlrec.ingest.layout import PANDAS_INDEX, filled_width, is_number, rows_of_title, without_stand_ins
from sqlrec.ingest.roles import PAIRS
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import inform, note

_OPTIONS = "Pass --user 1 if it holds the users' ids, or --user 0 if it holds ratings."
_LONGEST_CHANCE_RISE = 7
_ERROR = re.compile(r"#(N/A|[A-Z]+(/0)?[!?])")
_TOTALS = ("total", "grand total")


def wide_cells(sheet: Sheet, user_column: str | None, missing: Collection[str]) -> Iterator[list[str | int]]:
    """The line, user, item and rating of every filled cell. Where ids are absent, both count from 1."""
    rows = [cells for _, cells in sheet.head]
    if not rows:
        raise InputError(f"{sheet.label} is empty.")
    above = 0 if sheet.headed else rows_of_title(rows) * (not is_number(rows[0][0]))
    has_header = sheet.headed or _is_header(rows[above], rows[above + 1 :], user_column, missing)
    ids_first = _ids_to_the_front(rows[above], user_column) if has_header else list
    rows = list(map(ids_first, rows))
    top = without_stand_ins(rows[above])
    header, above = (top, above + 1) if has_header else (None, above)
    first_column = _first_column(sheet, header, rows[above:], user_column, missing)
    start = 0 if first_column == "ratings" else 1
    items = header[start : filled_width(header)] if header else list(map(str, range(1, len(top) - start + 1)))
    last = items[-1].lower() if items else ""
    totals = (*_TOTALS, "all") if last == "all" else _TOTALS  # pandas calls both margins All.
    rated = items
    if last in totals:
        rated = items[:-1]
        note(f"{sheet.label}: passed over a column of totals.")
    named = "named by the first row" if header else "numbered from 1"
    inform(f"{sheet.label}: {len(rated):,} items across, {named}; the first column holds {first_column}")

    heading = sheet.head[above - 1][1] if header else None
    data = (each for each in islice(sheet.rows, above, None) if [cell.strip() for cell in each[1]] != heading)
    for row, (line, written) in enumerate(data, 1):
        cells = ids_first(written)
        if not filled_width(cells) <= start + len(items) <= len(cells):
            raise InputError(
                f"{sheet.place(line)}: found {len(cells)} cells where {start + len(items)} were expected."
            )
        user = cells[0] if first_column == "users' ids" else row
        if str(user).strip().lower() in totals:
            note(f"{sheet.place(line)}: passed over a row of totals.")
            continue
        yield from (
            [line, user, item, cell, ""]
            for item, cell in zip(rated, cells[start:], strict=False)
            if cell.strip()
        )


def _is_word(cell: str, missing: Collection[str]) -> bool:
    """A spreadsheet's error, such as #REF!, is a broken rating and no label."""
    return bool(cell) and cell not in missing and not is_number(cell) and not _ERROR.fullmatch(cell)


def _names_users(cell: str, user_column: str | None) -> bool:
    return "user" in PAIRS.recognised([cell], {"user": user_column})


def _is_header(
    top: list[str], below: list[list[str]], user_column: str | None, missing: Collection[str]
) -> bool:
    corner, labels, firsts = top[0], top[1 : filled_width(top)], [cells[0] for cells in below]
    if _names_users(corner, user_column) or corner.lower() in ("id", "name"):
        return True
    if any(_is_word(cell, missing) for cell in labels):
        return True
    if not all(labels):
        return False
    if not corner and all(firsts):
        return True
    if corner and corner not in missing and not is_number(corner) and firsts and all(map(is_number, firsts)):
        return True
    # Numbers that only rise are items' ids, if they do so for long, or far past the ratings below.
    ids = [int(cell) for cell in labels if cell.isdecimal() and cell not in missing]
    ratings = [float(cell) for cells in below for cell in cells[1:] if cell.replace(".", "", 1).isdecimal()]
    rising = len(ids) == len(labels) > 1 and ids == sorted(set(ids))
    return rising and (len(ids) > _LONGEST_CHANCE_RISE or ids[-1] > 5 * max(ratings, default=ids[-1]))


def _ids_to_the_front(header: list[str], user_column: str | None) -> Callable[[list[str]], list[str]]:
    """pandas writes row numbers before the ids in a CSV file, and its index last in a Parquet file."""
    first, *others = without_stand_ins(header)
    if others and not first and _names_users(others[0], user_column):
        return lambda cells: cells[1:]
    indexed = header[-1] == PANDAS_INDEX
    if _names_users(first, user_column):
        return (lambda cells: cells[:-1]) if indexed else list
    if first and (indexed or _names_users(header[-1], user_column)):
        return lambda cells: [cells[-1], *cells[:-1]]
    return list


def _first_column(
    sheet: Sheet,
    header: list[str] | None,
    rows: list[list[str]],
    user_column: str | None,
    missing: Collection[str],
) -> str:
    if user_column:
        if user_column not in ("0", "1", *(header or [])[:1]):
            raise InputError(f"{sheet.label}: under --wide, only the first column can hold ids. {_OPTIONS}")
        return "ratings" if user_column == "0" else "users' ids"
    firsts = [cells[0] for cells in rows]
    if header and (header[0].lower() in ("", "id") or _names_users(header[0], None)):
        return "users' ids"
    if any(_is_word(cell, missing) for cell in firsts):
        return "users' ids"
    if firsts == [str(sum(bool(cell) and cell not in missing for cell in cells[1:])) for cells in rows]:
        return "counts of ratings"
    if len(set(firsts)) == len(firsts) and all(cell.isdigit() and cell not in missing for cell in firsts):
        raise InputError(f"{sheet.label}: cannot tell what the first column is. {_OPTIONS}")
    return "ratings"
