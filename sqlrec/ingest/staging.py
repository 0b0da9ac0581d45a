"""Takes an input from its sheets to the table `cells`, which has a column of text for each role."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.folders import partitions_of
from sqlrec.ingest.layout import Layout, find_layout
from sqlrec.ingest.nested import unnested
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Choice, Contests, Given, Roles, choose
from sqlrec.ingest.roles.claims import CLAIMS, PLAIN
from sqlrec.ingest.roles.samples import Column, columns_of
from sqlrec.ingest.sheets import ROWS_PER_PART, Sheet
from sqlrec.ingest.written import NULL, Field, fields_of, rename_to_cells, rewrite, sampled
from sqlrec.messages import counted, inform, note

MOST_KEPT_COLUMNS = 1000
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

    def holds_several_exports(self) -> bool:
        """Whether a table's parts overlap, as nightly copies do, or call one column by different names."""
        choice, part = self.choice, f"line // {ROWS_PER_PART}"
        if not self.sheet.parts[1:]:
            return False
        places = {column.name: place for place, column in enumerate(choice.columns)}
        for chosen, *rivals in ([places[name] for name in names] for names in choice.contests.values()):
            for rival in rivals:
                each = (
                    f"select count(c{chosen}) as ours, count(c{rival}) as theirs from written group by {part}"
                )
                apart = "bool_and(least(ours, theirs) = 0) and min(ours) = 0 and max(theirs) > 0"
                if self.reader.run(f"select {apart} from ({each})")[0][0]:
                    return True
        days = [
            place for place, column in enumerate(choice.columns) if column.from_path and column.holds_times()
        ]
        if not days or ("time" in choice.places and choice.read["time"].from_path):
            return False
        line = ", ".join(
            self.cell(role) for role in ("user", "item", "time", "basket") if role in choice.places
        )
        return bool(
            self.reader.run(
                f"select 1 from written group by {line} having min(c{days[0]}) < max(c{days[0]}) limit 1"
            )
        )

    def fill_cells(self, cells: Mapping[str, str]) -> int:
        """`cells` has each column's SQL. Returns how many nested records it leaves out, as naming no item."""
        reader, item = self.reader, self.choice.read.get("item")
        rename_to_cells(reader, cells)
        if not self.has_header and {"user", "item"} <= self.choice.places.keys():
            self._doubt_header()
        if not (item and item.is_nested):
            return 0
        self._note_other_ids(itemless := "coalesce(item, '') in ('', '(not set)')")
        [(rows,)] = reader.run(f"delete from cells where {itemless}")
        if rows:
            inform(f"{self.sheet.label}: passed over {counted(rows, 'record')} with no item")
        return int(rows)

    def _note_other_ids(self, itemless: str) -> None:
        """An id of another kind would meet none of the rest, so it is not taken in their place."""
        columns, present = self.choice.columns, self.reader.local.table("cells").columns
        for place in self.choice.unread:
            claim = CLAIMS["item"](columns[place], {})
            if claim and claim[0] == PLAIN and f"c{place}" in present and not columns[place].holds_lists():
                [(rows,)] = self.reader.run(f"select count(*) from cells where {itemless} and c{place} <> ''")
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
    parts = reader.open_parts(source, roles)
    sheet = next(parts)
    layout = find_layout(sheet, roles, given)
    if titles := layout.rows_above - (layout.header is not None):
        inform(f"{sheet.label}: passed over {counted(titles, 'row')} above the data")
    names = _write_parts(reader, chain([(sheet, layout)], _with_layouts(parts, roles, given)), roles)
    columns = _with_partitions(reader, sheet, names)
    if layout.header is None:
        choice = _by_position(columns, layout, roles, given)
    else:
        columns = _with_known(unnested(reader, columns, roles, given), roles, past)
        choice = choose(roles, _with_whole_date(reader, columns, roles), given, sheet.label, past.contests)
    choice.say(sheet.label, roles.keeps_others)
    return Staged(reader, sheet, choice, layout.header is not None)


def _with_layouts(parts: Iterator[Sheet], roles: Roles, given: Given) -> Iterator[tuple[Sheet, Layout]]:
    for sheet in parts:
        yield sheet, find_layout(sheet, roles, given)


def _write_parts(reader: Reader, parts: Iterator[tuple[Sheet, Layout]], roles: Roles) -> list[str]:
    """Fill `written`, matching the parts' columns by their names, and return those."""
    places, names = dict[tuple[str, int], int](), list[str]()
    for number, (sheet, layout) in enumerate(parts):
        header = layout.header or [f"column {place + 1}" for place in range(layout.width)]
        if number == 0:
            has_header = layout.header is not None
        elif has_header != (layout.header is not None):
            raise InputError(f"{sheet.label}: some files of this folder have a header, and some have none.")
        wanted = _worth_reading(sheet, layout, roles)
        reader.stage(sheet, layout, wanted, ragged=roles.keeps_others)
        # A name may stand twice, so a column is known by its name and by how many came before with it.
        folded = [name.lower() for name in header[: max(wanted) + 1]]
        keys = [(name, folded[:place].count(name)) for place, name in enumerate(folded)]
        names += [name for name, key in zip(header, keys, strict=False) if key not in places]
        new = [places.setdefault(key, len(places)) for key in keys if key not in places]
        if number == 0:
            _start(reader, wanted, len(keys))
            continue
        for place in new:
            reader.run(f"alter table written add column c{place} varchar")
        columns = ", ".join(f"c{place} as c{places[keys[place]]}" for place in wanted)
        line = f"line + {number * ROWS_PER_PART} as line"
        reader.run(f"insert into written by name select {line}, {columns} from cells")
    return names


def _start(reader: Reader, wanted: Sequence[int], width: int) -> None:
    if len(wanted) == width:
        reader.run("drop table if exists written; alter table cells rename to written")
    else:
        listed = (
            f"{f'c{place}' if place in wanted else 'null::varchar'} as c{place}" for place in range(width)
        )
        reader.run(f"create or replace table written as select line, {', '.join(listed)} from cells")


def _worth_reading(sheet: Sheet, layout: Layout, roles: Roles) -> list[int]:
    """A review's text would be most of a file of ratings, and fills no role."""
    if roles.keeps_others and layout.width > MOST_KEPT_COLUMNS:
        raise InputError(
            f"{sheet.label} has more than the limit of {MOST_KEPT_COLUMNS:,} {roles.required[0]} columns."
        )
    head = [cells for _, cells in sheet.head[layout.rows_above :]]
    columns = columns_of([""] * min(layout.width, MOST_KEPT_COLUMNS), head)
    keeps_all = roles.keeps_others or roles.may_be_anonymous
    places = (
        place
        for place, each in enumerate(columns)
        if keeps_all or each.holds_lists() or not each.holds_prose()
    )
    return sorted({0, *places, *layout.places.values()})


def _with_partitions(reader: Reader, sheet: Sheet, names: Sequence[str]) -> Sequence[Column]:
    """A column of the files' own goes before a folder's of the same name."""
    columns, partitions = [Column(name) for name in names], list(map(partitions_of, sheet.parts))
    fields = fields_of(columns)
    for key in dict.fromkeys(key for each in partitions for key in each if key not in names):
        values = DUCKDB.literal([each.get(key) for each in partitions])
        fields.append(Field(Column(key, from_path=True), f"[{values}][line // {ROWS_PER_PART} + 1]"))
    return rewrite(reader, fields) if fields[len(names) :] else sampled(reader, columns)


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
