"""Finds a sheet's header, or the lack of one, and where its data starts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlrec.errors import InputError
from sqlrec.ingest.roles import Given, Roles
from sqlrec.ingest.roles.choice import NO_COLUMN, may_lack, position
from sqlrec.ingest.roles.samples import NUMBER
from sqlrec.ingest.roles.words import FACETS, PLACES, parsed, untyped
from sqlrec.ingest.sheets import Sheet

PANDAS_INDEX = "__index_level_0__"
_NUMBER = re.compile(NUMBER)
_TIME = re.compile(r"\d{5,}(\.\d+)?|\d+[-/. ]\w+[-/. ]\d+.*|[A-Z][a-z]+ \d+,? \d{4}.*")


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    places: dict[str, int]  # Under a header, only those that its names make plain.
    width: int
    rows_above: int  # Filled rows before the data: titles and the header.


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def filled_width(cells: Sequence[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)


def without_stand_ins(header: Sequence[str]) -> list[str]:
    """Blank the names that pandas makes up for a column that has none."""
    return ["" if re.fullmatch(rf"Unnamed: \d+|{PANDAS_INDEX}", name) else name for name in header]


def rows_of_title(rows: Sequence[list[str]]) -> int:
    """Leading rows of one filled cell, or starting with #, that stand above wider ones."""
    is_title = [sum(map(bool, cells)) == 1 or cells[0].startswith("# ") for cells in rows]
    return is_title.index(False) if False in is_title else 0


def find_layout(sheet: Sheet, roles: Roles, given: Given) -> Layout:
    rows = [cells for _, cells in sheet.head]
    if not rows:
        raise InputError(f"{sheet.label} is empty.")
    at = 0 if sheet.headed else _header_row(rows, roles, given)
    if at is None:
        return _by_position(sheet, rows, roles, given)

    header, below = rows[at] if sheet.headed else rows[at][: filled_width(rows[at])], rows[at + 1 :]
    # R's write.table leaves the column of row numbers out of the header altogether.
    if len(below) > 1 and all(
        filled_width(cells) == len(header) + 1 and cells[0] == str(number)
        for number, cells in enumerate(below, 1)
    ):
        header = ["", *header]
    header = list(map(untyped, without_stand_ins(header)))
    return Layout(header, roles.recognised(header, given), len(header), at + 1)


def _header_row(rows: Sequence[list[str]], roles: Roles, given: Given) -> int | None:
    named = [len(roles.recognised(cells, given)) for cells in rows]
    best = named.index(max(named))
    full = [cells for cells in rows[:best] if sum(map(bool, cells)) >= len(rows[best])]
    # Two cells may be a label and its value, as titles have them; a run of such rows is data.
    under_data = (
        any(is_number(cell) for cells in full for cell in cells) if len(rows[best]) > 2 else len(full) > 1
    )
    if named[best] >= 2 and not under_data:
        return best
    # One name is all that a table of users has.
    is_wordy = not _has_digit("".join(cell for cells in rows[:best] for cell in cells) + "".join(rows[best]))
    if roles.keeps_others and is_wordy and roles.required[0] in roles.recognised(rows[best], given):
        return best
    first = rows_of_title(rows)
    words, below = rows[first], rows[first + 1 :]
    if any(map(is_number, words)):
        return None
    over_numbers = below and any(
        word and all(place < len(cells) and is_number(cells[place]) for cells in below)
        for place, word in enumerate(words)
    )
    # Words with no digit, over ids that all have one.
    over_codes = (
        len(below) > 1
        and not _has_digit("".join(words))
        and all(_has_digit(cell) for cells in below for cell in cells[: len(roles.required)] if cell)
    )
    describes = roles.keeps_others and not _has_digit("".join(words)) and any(map(_is_facet, words[1:]))
    return first if named[first] or over_numbers or over_codes or describes else None


def _is_facet(cell: str) -> bool:
    name = parsed(cell)
    return bool(name.words) and not name.without(FACETS, PLACES)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _by_position(sheet: Sheet, rows: Sequence[list[str]], roles: Roles, given: Given) -> Layout:
    first = rows_of_title(rows)
    data = rows[first:]
    usual = Counter(map(len, data)).most_common(1)[0][0]
    width = max(filled_width(cells) for cells in data if len(cells) == usual)
    absent = [role for role, wanted in given.items() if wanted == NO_COLUMN and may_lack(roles, role)]
    places = {
        role: position(wanted, role, width, sheet.label)
        for role, wanted in given.items()
        if wanted and role not in absent
    }
    free = [place for place in range(width) if place not in places.values()]
    guessed = [role for role in roles.required if role not in (*places, *absent)]
    if len(free) < len(guessed):
        events = " For events with no rating, pass --implicit." if "rating" in guessed and width == 2 else ""
        raise InputError(
            f"{sheet.place(sheet.head[first][0])}: found {width} column{'s' * (width != 1)}, but "
            f"{', '.join(roles.required)} are needed.{events or ' Name what divides them with --separator.'}"
        )
    places |= dict(zip(guessed, free, strict=False))
    rest = free[len(guessed) :]

    if rest and "title" in roles.optional and "title" not in absent:
        places.setdefault("title", rest[0])
    elif rest and "time" in roles.optional and "time" not in (*places, *absent):
        times = [
            place
            for place in rest
            if (cells := [row[place] for row in data if place < len(row) and row[place]])
            and sum(bool(_TIME.fullmatch(cell)) for cell in cells) > len(cells) / 2
        ]
        if times and (times[0] == rest[0] or "rating" not in roles.required):
            places["time"] = times[0]
        elif "rating" in guessed:
            raise InputError(
                f"{sheet.label} has {width} columns and no header, and the fourth is not a time. "
                "Say which is which by number, such as --user 1 --item 2 --rating 3."
            )
    return Layout(None, places, width, first)
