"""Takes an input from its sheets to the table `cells`, which has a column of text for each role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlrec.ingest.layout import Layout
from sqlrec.ingest.nested import unnested
from sqlrec.ingest.parts import write_parts
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Choice, Contests, Given, Roles, choose
from sqlrec.ingest.roles.claims import CLAIMS, PLAIN
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.written import NULL, Field, fields_of, rename_to_cells, rewrite
from sqlrec.messages import counted, inform, note

_IS_NO_ITEM = "coalesce({}, '') in ('', '(not set)')"
# A day may be written 20240131, or carry the midnight that a spreadsheet gave it.
_DAY = r"ltrim(regexp_replace(trim({}), '^(\d{{4}})(\d\d)(\d\d)$|^(.*?)( 00:00:00)?$', '\1-\2-\3\4'), '-')"


@dataclass(frozen=True)
class Staged:
    """An input that is in the table `written`."""

    reader: Reader
    sheet: Sheet
    choice: Choice
    has_header: bool

    def cell(self, role: str) -> str:
        """The SQL for a role's text. It is NULL where no column plays the role."""
        places = self.choice.places
        if role == "time" and "clock" in places:
            day, clock = (f"c{places[each]}" for each in ("time", "clock"))
            return f"if(trim({day}) <> '', concat_ws(' ', {_DAY.format(day)}, {clock}), null)"
        return f"c{places[role]}" if role in places else NULL

    def fill_cells(self, cells: Mapping[str, str]) -> int:
        """`cells` has each column's SQL. Returns how many nested records it leaves out, as naming no item."""
        reader, item = self.reader, self.choice.read.get("item")
        if item and item.is_nested:
            self._note_other_ids()
        rename_to_cells(reader, cells)
        if not self.has_header and {"user", "item"} <= self.choice.places.keys():
            self._doubt_header()
        if not (item and item.is_nested):
            return 0
        [(rows,)] = reader.run(f"delete from cells where {_IS_NO_ITEM.format('item')}")
        if rows:
            inform(f"{self.sheet.label}: passed over {counted(rows, 'record')} with no item")
        return int(rows)

    def _note_other_ids(self) -> None:
        """An id of another kind would meet none of the rest, so it is not taken in their place."""
        columns, itemless = self.choice.columns, _IS_NO_ITEM.format(self.cell("item"))
        for place in self.choice.unread:
            claim = CLAIMS["item"](columns[place], {})
            if claim and claim[0] == PLAIN and not columns[place].holds_lists():
                [(rows,)] = self.reader.run(
                    f"select count(*) from written where {itemless} and c{place} <> ''"
                )
                if rows:
                    note(
                        f"{self.sheet.label}: {counted(rows, 'record')} had {columns[place].name} and no "
                        f"{self.choice.read['item'].name}. If that is the better id, name it with --item."
                    )

    def _doubt_header(self) -> None:
        """Where ids are words, a header that we do not know looks like any other row."""
        if any(column.cells and any(map(str.isdigit, column.cells[0])) for column in self.choice.columns):
            return
        for line, user, item in self.reader.run('select line, trim("user"), trim(item) from cells limit 1'):
            others = 'select count(*) from cells where ("user" = $1) <> (item = $2)'
            if not self.reader.run(others, [user, item])[0][0]:
                note(
                    f"{self.sheet.place(line)}: {user!r} and {item!r} are read as a user and an item. If "
                    f"that row is a header, load with --replace --user {user!r} --item {item!r}."
                )


@dataclass(frozen=True)
class Past:
    """What earlier loads show of how to read this one."""

    contests: Contests = field(default_factory=dict)
    known_share: Callable[[str, Sequence[str]], float] = lambda side, ids: 0


def stage(reader: Reader, source: Any, roles: Roles, given: Given, past: Past | None = None) -> Staged:
    past = past or Past()
    sheet, layout, columns = write_parts(reader, source, roles, given)
    if titles := layout.rows_above - (layout.header is not None):
        inform(f"{sheet.label}: passed over {counted(titles, 'row')} above the data")
    if layout.header is None:
        choice = _by_position(columns, layout, roles, given)
    else:
        columns = _with_known(unnested(reader, columns, roles, given), roles, past)
        choice = choose(roles, _with_whole_date(reader, columns, roles), given, sheet.label, past.contests)
    choice.say(sheet.label, roles.keeps_others)
    return Staged(reader, sheet, choice, layout.header is not None)


def _with_whole_date(reader: Reader, columns: Sequence[Column], roles: Roles) -> Sequence[Column]:
    """`year=2025/month=07/day=01` is one date, and so are three such columns."""
    places = {column.name.lower(): place for place, column in enumerate(columns) if column.all_are(r"\d+")}
    if "time" not in roles.optional or not {"year", "month", "day"} <= places.keys():
        return columns
    year, month, day = (
        f"lpad(trim(c{places[name]}), {4 if name == 'year' else 2}, '0')" for name in ("year", "month", "day")
    )
    hour = f" || ' ' || c{places['hour']} || ':00:00'" if "hour" in places else ""
    date = Field(
        Column("date (year, month, day)", from_path=True), f"{year} || '-' || {month} || '-' || {day}{hour}"
    )
    return rewrite(reader, [*fields_of(columns), date])


def _with_known(columns: Sequence[Column], roles: Roles, past: Past) -> Sequence[Column]:
    """Where several columns could be the ids, the schema says whose values it knows."""
    found = list(columns)
    for role in {"user", "item"} & {*roles.required}:
        rivals = [
            place for place, column in enumerate(columns) if column.values and roles.claim(role, column, {})
        ]
        for place in rivals if rivals[1:] else ():
            found[place] = replace(columns[place], known=past.known_share(role, columns[place].values))
    return found


def _by_position(columns: Sequence[Column], layout: Layout, roles: Roles, given: Given) -> Choice:
    """Values still show a kind of event, and a folder's name a date."""
    choice = Choice(columns, dict(layout.places))
    for role in {"kind", "time"} & {*roles.optional} - {*choice.places, *given}:
        for place in choice.unread:
            if (role == "kind" or columns[place].from_path) and CLAIMS[role](columns[place], {}):
                choice.places.setdefault(role, place)
    return choice
