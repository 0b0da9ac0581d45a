"""Writes an input's sheets into the table `written`, with the columns that their folders give."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.folders import partitions_of
from sqlrec.ingest.layout import Layout, find_layout
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Choice, Given, Roles
from sqlrec.ingest.roles.samples import Column, columns_of
from sqlrec.ingest.sheets import ROWS_PER_PART, Sheet
from sqlrec.ingest.written import Field, fields_of, rewrite, sampled

MOST_KEPT_COLUMNS = 1000


def write_parts(
    reader: Reader, source: Any, roles: Roles, given: Given
) -> tuple[Sheet, Layout, Sequence[Column]]:
    """Returns the first sheet, which stands for all, its layout, and the table's columns."""
    sheets = reader.open_parts(source, roles)
    first = next(sheets)
    layout = find_layout(first, roles, given)
    later = ((sheet, find_layout(sheet, roles, given)) for sheet in sheets)
    names = _write(reader, chain([(first, layout)], later), roles)
    return first, layout, _with_partitions(reader, first, names)


def _write(reader: Reader, parts: Iterator[tuple[Sheet, Layout]], roles: Roles) -> list[str]:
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


def holds_several_exports(reader: Reader, sheet: Sheet, choice: Choice) -> bool:
    """Whether a table's parts overlap, as nightly copies do, or call one column by different names."""
    part = f"line // {ROWS_PER_PART}"
    if not sheet.parts[1:]:
        return False
    places = {column.name: place for place, column in enumerate(choice.columns)}
    for chosen, *rivals in ([places[name] for name in names] for names in choice.contests.values()):
        for rival in rivals:
            each = f"select count(c{chosen}) as ours, count(c{rival}) as theirs from written group by {part}"
            apart = "bool_and(least(ours, theirs) = 0) and min(ours) = 0 and max(theirs) > 0"
            if reader.run(f"select {apart} from ({each})")[0][0]:
                return True
    days = [place for place, column in enumerate(choice.columns) if column.from_path and column.holds_times()]
    if not days or ("time" in choice.places and choice.read["time"].from_path):
        return False
    line = ", ".join(
        f"c{choice.places[role]}" for role in ("user", "item", "time", "basket") if role in choice.places
    )
    return bool(
        reader.run(f"select 1 from written group by {line} having min(c{days[0]}) < max(c{days[0]}) limit 1")
    )
