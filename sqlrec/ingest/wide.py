"""`--wide`: a matrix with a row for each user and a column for each item."""

from collections.abc import Collection, Iterator

from sqlrec.errors import InputError
from sqlrec.ingest.columns import PAIRS
from sqlrec.ingest.layout import filled_width, is_number, rows_of_title
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import inform

_OPTIONS = "Pass --user 1 if it holds the users' ids, or --user 0 if it holds ratings."


def wide_cells(sheet: Sheet, user_column: str | None, missing: Collection[str]) -> Iterator[list[str | int]]:
    """The line, user, item and rating of every filled cell. Where ids are absent, both count from 1."""
    rows = [cells for _, cells in sheet.head]
    if not rows:
        raise InputError(f"{sheet.label} is empty.")
    above = 0 if sheet.headed else rows_of_title(rows) * (not is_number(rows[0][0]))
    top = rows[above]
    has_header = (
        sheet.headed
        or "user" in PAIRS.recognised(top[:1], {"user": user_column})
        or any(cell and cell not in missing and not is_number(cell) for cell in top[1:])
        or (not top[0] and all(top[1 : filled_width(top)]) and all(cells[0] for cells in rows[above + 1 :]))
    )
    header, above = (top, above + 1) if has_header else (None, above)
    first_column = _first_column(sheet, header, rows[above:], user_column, missing)
    start = 0 if first_column == "ratings" else 1
    items = header[start : filled_width(header)] if header else list(map(str, range(1, len(top) - start + 1)))
    inform(f"{sheet.label}: {len(items):,} items across; the first column holds {first_column}")

    for row, (line, cells) in enumerate(sheet.rows, 1 - above):
        if row < 1:
            continue
        if not filled_width(cells) <= start + len(items) <= len(cells):
            raise InputError(
                f"{sheet.place(line)}: found {len(cells)} cells where {start + len(items)} were expected."
            )
        user = cells[0] if first_column == "users' ids" else row
        yield from (
            [line, user, item, cell, ""]
            for item, cell in zip(items, cells[start:], strict=False)
            if cell.strip()
        )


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
    if header and (not header[0] or "user" in PAIRS.recognised(header[:1], {})):
        return "users' ids"
    if any(cell and cell not in missing and not is_number(cell) for cell in firsts):
        return "users' ids"
    if firsts == [str(sum(bool(cell) and cell not in missing for cell in cells[1:])) for cells in rows]:
        return "counts of ratings"
    if len(set(firsts)) == len(firsts) and all(cell.isdigit() and cell not in missing for cell in firsts):
        raise InputError(f"{sheet.label}: cannot tell what the first column is. {_OPTIONS}")
    return "ratings"
