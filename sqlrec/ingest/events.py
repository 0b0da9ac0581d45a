"""Events from files or frames: checked and converted, with a table for each file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlrec.errors import InputError
from sqlrec.ingest.columns import EVENTS
from sqlrec.ingest.ids import require_ids, tidy_ids
from sqlrec.ingest.marks import is_time_of_update, marks_of
from sqlrec.ingest.ratings import Form, day_comes_first, parse_values, parsing_scope, require_values
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import counted, note
from sqlrec.spellings import IdForm

# By the column of `cells`. A quantity is read as a rating is.
_ROLES = {"rating" if role == "quantity" else role: role for role in EVENTS.required + EVENTS.optional}
_NOBODY = ["null", "\\n", "nan", "none", "na", "n/a", "#n/a", "guest", "anonymous"]
_BLANK = "coalesce(trim({}, e' \\t'), '') = ''"


@dataclass(frozen=True)
class Events:
    tables: list[str]  # In the reader's own database.
    read: int
    skipped: int
    times_move: bool  # Whether a line's time is that of its last update.


def read_events(reader: Reader, sources: Sequence[Any], form: Form) -> Events:
    scope = parsing_scope(reader, form, ()).with_values(may_be_blank=True)
    labels, tables, read, skipped, times_move = [], list[str](), 0, 0, False
    kind = "bigint" if form.id_type == "integer" else "varchar"
    for source in sources:
        sheet = reader.open(source, EVENTS)
        layout = reader.layout(sheet, EVENTS, form.columns)
        marks, roles = marks_of(sheet, layout), layout.places.keys()
        reader.stage(
            sheet, layout, {cell: layout.places.get(role) for cell, role in _ROLES.items()} | marks.cells()
        )
        if layout.header is None:
            reader.doubt_headers(sheet, layout)
        if not roles & {"time", "basket", "event_id"}:
            note(
                f"{sheet.label}: no column holds times, so rows that another export shares with it may count "
                "twice. --time or --event-id tells them apart."
            )
        skipped += _drop_blanks(reader, sheet, form)
        _check_ids(reader, sheet, form)
        parse_values(reader, scope)
        require_values(reader, scope, sheet, form, "quantity")
        accepted = scope.with_values(
            **marks.constants(),
            day_first=day_comes_first(reader, scope, sheet),
            has_versions=bool(roles & {"status", "payment_status", "event_id"}),
        ).read("accepted_events")
        tables.append(f"accepted_{len(tables)}")
        ids = f"user_id::{kind} as user_id, item_id::{kind} as item_id"
        reader.run(f"create table {tables[-1]} as select * replace ({ids}) from {accepted}")
        labels.append(sheet.label)
        read += reader.run("select count(*) from cells")[0][0]
        times_move |= is_time_of_update(layout)
    if not read:
        raise InputError(f"{', '.join(labels)}: there are no events in it.")
    return Events(tables, read, skipped, times_move)


def _drop_blanks(reader: Reader, sheet: Sheet, form: Form) -> int:
    for column in _ROLES if form.missing else ():
        reader.run(
            f'update cells set "{column}" = null where list_contains(?, trim("{column}"))', [form.missing]
        )
    if form.skip_incomplete and (
        rows := reader.run(f"delete from cells where {_BLANK.format('item')}")[0][0]
    ):
        note(f"{sheet.label}: left out {counted(rows, 'row')} with a blank item.")
        return int(rows)
    return 0


def _check_ids(reader: Reader, sheet: Sheet, form: Form) -> None:
    integer = form.id_type == "integer"
    for (word,) in reader.run(
        'select "user" from cells where list_contains(?, lower("user")) limit 1', [_NOBODY]
    ):
        note(
            f"{sheet.label}: {word!r} is read as a user. If it means nobody, load with --replace "
            f"--missing {word!r}."
        )
    for role in ("user", "item"):
        tidy_ids(reader, sheet, role, IdForm(integer, form.stored_ids[role].with_decimals))
    tidy_ids(reader, sheet, "basket", IdForm())
    require_ids(reader, sheet, "user", integer, may_be_blank=True)
    require_ids(reader, sheet, "item", integer)
    if form.columns.get("event_id"):
        tidy_ids(reader, sheet, "event_id", IdForm())
        reader.run("update cells set event_id = null where list_contains(?, lower(event_id))", [_NOBODY])
        for shared in reader.run(reader.scope.select("shared_event_ids")):
            raise InputError(
                f"{sheet.label}: --event-id names a column in which {counted(shared.ids, 'value')}, such as "
                f"{shared.example!r}, each stand beside several items.\n"
                "It takes the id of a single line. An order's number goes to --basket."
            )
