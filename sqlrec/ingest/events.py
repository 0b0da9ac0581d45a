"""Events from files or frames: checked and converted, with a table for each file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.errors import InputError
from sqlrec.ingest.baskets import stage_baskets
from sqlrec.ingest.folders import exports, grouped
from sqlrec.ingest.ids import drop_incomplete, require_ids, tidy_ids
from sqlrec.ingest.marks import is_time_of_update, marks_of
from sqlrec.ingest.parts import holds_several_exports
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import EVENTS
from sqlrec.ingest.roles.samples import NOTHING, Column
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.staging import Past, Staged, stage
from sqlrec.ingest.values import (
    SKIP_BLANKS,
    Form,
    day_comes_first,
    parse_values,
    parsing_scope,
    require_values,
)
from sqlrec.messages import counted, inform, note
from sqlrec.spellings import IdForm

_ROLES = [role for role in EVENTS.all if role != "clock"]
_NUMBERS = ("quantity", "amount", "price")
_NOBODY = [*NOTHING, "guest", "anonymous"]


@dataclass
class Events:
    contests: dict[str, Sequence[str]]
    tables: list[str] = field(default_factory=list)  # In the reader's own database.
    read: int = 0
    skipped: int = 0
    times_move: bool = False  # Whether a line's time is that of its last update.
    has_decimal_commas: bool = False  # In these exports or earlier ones.


def read_events(reader: Reader, sources: Sequence[Any], form: Form, past: Past) -> Events:
    scope, labels = parsing_scope(reader, form, ()), []
    found = Events(dict(past.contests), has_decimal_commas=form.had_decimal_commas)
    kind = "bigint" if form.id_type == "integer" else "varchar"
    for staged in _staged_exports(reader, sources, form, replace(past, contests=found.contests)):
        found.skipped += _fill_cells(staged, form)
        found.tables.append(f"accepted_{len(found.tables)}")
        ids = f"user_id::{kind} as user_id, item_id::{kind} as item_id"
        accepted = _accepted(staged, scope, replace(form, had_decimal_commas=found.has_decimal_commas))
        found.has_decimal_commas |= bool(
            reader.run("select 1 from number_values where mark = 'comma' limit 1")
        )
        reader.run(f"create table {found.tables[-1]} as select * replace ({ids}) from {accepted}")
        labels.append(staged.sheet.label)
        found.read += reader.run("select count(*) from cells")[0][0]
        found.times_move |= is_time_of_update(staged.choice)
        found.contests |= staged.choice.contests
    if not found.read:
        raise InputError(f"{', '.join(labels)}: there are no events in it.")
    return found


def _staged_exports(reader: Reader, sources: Sequence[Any], form: Form, past: Past) -> Iterator[Staged]:
    for source in exports(sources, by_file=form.basket_per_line):
        if form.basket_per_line:
            yield stage_baskets(reader, source, form.missing)
            continue
        staged = stage(reader, source, EVENTS, form.columns, past)
        if holds_several_exports(reader, staged.sheet, staged.choice):
            inform(f"{staged.sheet.label}: its parts overlap or differ, so each is read as an export")
            files = staged.sheet.parts
            by_folder = len({file.parent for file in files}) > 1
            for part in grouped(files, lambda file: file.parent) if by_folder else files:
                yield stage(reader, part, EVENTS, form.columns, past)
        else:
            yield staged


def _fill_cells(staged: Staged, form: Form) -> int:
    """Every blank in `cells` is NULL afterwards. Returns how many rows it leaves out."""
    reader, label, read = staged.reader, staged.sheet.label, staged.choice.read
    cells = {role: staged.cell(role) for role in _ROLES} | marks_of(staged.choice).cells()
    if "event_id" in read and read["item"].in_list and not read["event_id"].in_list:
        cells["event_id"] = f"nullif({cells['event_id']}, '') || '/' || {cells['item']}"
    skipped = staged.fill_cells(cells)
    roles = [role for role in _ROLES if role in read]
    reader.trim(*roles)
    for role in roles:
        blanks = ["", *form.missing, *["(not set)"] * (role == "basket")]
        reader.run(
            f'update cells set "{role}" = null where "{role}" in ({", ".join("?" * len(blanks))})', blanks
        )
    if "basket" in read and reader.run(reader.scope.select("uneven_orders")):
        scope = reader.scope.with_values(
            has_times="time" in read,
            status_is_the_orders="status" in read and _is_the_orders(read["status"]),
        )
        reader.run(f"create or replace table cells as {scope.select('first_line_fields')}")
    if not read.keys() & {"time", "basket", "event_id"}:
        note(
            f"{label}: no column holds times, so rows that another export shares with it may count "
            "twice. --time or --event-id tells them apart."
        )
    if form.skip_incomplete:
        skipped += drop_incomplete(reader, staged.sheet, ["item"], "item")
    return skipped


def _is_the_orders(status: Column) -> bool:
    """If it also names the orders that stand, then a blank is not its way to say that a line does."""
    return status.said.has({"order"}) or not status.all_are(".*(cancel|refund|return|void|fail|declin).*")


def _accepted(staged: Staged, scope: Scope, form: Form) -> str:
    reader, sheet, read = staged.reader, staged.sheet, staged.choice.read
    _check_ids(reader, sheet, form)
    if "user" in read and _zero_may_mean_guest(read["user"]):
        note(
            f"{sheet.label}: the customer 0 has the most lines, and is read as one user. If 0 means a guest, "
            "load all your exports again with --replace, and with --missing 0 or another --user."
        )
    scope = parse_values(
        reader, scope, sheet, form, [role for role in _NUMBERS if role in read] or ["quantity"]
    )
    require_values(reader, scope, sheet)
    return scope.with_values(
        **marks_of(staged.choice).constants(),
        day_first=day_comes_first(reader, scope, sheet),
        has_versions=bool(read.keys() & {"status", "payment_status", "cancelled_at", "event_id"}),
    ).read("accepted_events")


def _zero_may_mean_guest(user: Column) -> bool:
    commonest = Counter(filter(None, user.cells)).most_common(1)
    return user.said.has({"customer"}) and any(cell == "0" and lines > 1 for cell, lines in commonest)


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
    require_ids(reader, sheet, "item", integer, SKIP_BLANKS)
    if form.columns.get("event_id"):
        tidy_ids(reader, sheet, "event_id", IdForm())
        reader.run("update cells set event_id = null where list_contains(?, lower(event_id))", [_NOBODY])
        for shared in reader.run(reader.scope.select("shared_event_ids")):
            raise InputError(
                f"{sheet.label}: --event-id names a column in which {counted(shared.ids, 'value')}, such as "
                f"{shared.example!r}, each stand beside several items.\n"
                "It takes the id of a single line. An order's number goes to --basket."
            )
