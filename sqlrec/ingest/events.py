"""Events from files or frames: checked and converted.

Repeats stay, but an overlap between files counts once.
"""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.errors import InputError
from sqlrec.ingest.columns import EVENTS
from sqlrec.ingest.ids import require_ids, tidy_ids
from sqlrec.ingest.ratings import Form, day_comes_first, parse_values, parsing_scope, require_values
from sqlrec.ingest.reader import Reader
from sqlrec.messages import counted, note
from sqlrec.spellings import IdForm

# By the column of `cells`. A quantity is read as a rating is.
_ROLES = {
    "user": "user",
    "item": "item",
    "rating": "quantity",
    "time": "time",
    "kind": "kind",
    "basket": "basket",
}
_NOBODY = ["null", "\\n", "nan", "none", "na", "n/a", "#n/a", "guest", "anonymous"]
_BLANK = "coalesce(trim({}, e' \\t'), '') = ''"


def read_events(reader: Reader, sources: Sequence[Any], form: Form) -> tuple[DuckDBPyRelation, int, int]:
    """The rows, how many were read, and how many were left out as incomplete."""
    scope = parsing_scope(reader, form, ()).with_values(may_be_blank=True)
    labels, skipped, integer = [], 0, form.id_type == "integer"
    for number, source in enumerate(sources):
        sheet = reader.open(source, EVENTS)
        labels.append(sheet.label)
        layout = reader.layout(sheet, EVENTS, form.columns)
        reader.stage(sheet, layout, {column: layout.places.get(role) for column, role in _ROLES.items()})
        if layout.header is None:
            reader.doubt_headers(sheet, layout)
        if "time" not in layout.places:
            note(
                f"{sheet.label}: no column holds times, so loading it twice counts it twice. --time "
                f"names one."
            )
        for column in _ROLES if form.missing else ():
            reader.run(
                f'update cells set "{column}" = null where list_contains(?, trim("{column}"))', [form.missing]
            )
        if form.skip_incomplete and (
            rows := reader.run(f"delete from cells where {_BLANK.format('item')}")[0][0]
        ):
            note(f"{sheet.label}: left out {counted(rows, 'row')} with a blank item.")
            skipped += rows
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
        parse_values(reader, scope)
        require_values(reader, scope, sheet, form, "quantity")
        select = scope.with_values(file=number, day_first=day_comes_first(reader, scope, sheet)).select(
            "accepted_events"
        )
        reader.run(f"{'insert into accepted' if number else 'create table accepted as'} {select}")

    if not (read := reader.run("select count(*) from accepted")[0][0]):
        raise InputError(f"{', '.join(labels)}: there are no events in it.")
    kind = "bigint" if integer else "varchar"
    once = reader.local.table("accepted").distinct() if len(labels) > 1 else reader.local.table("accepted")
    ids = f"user_id::{kind} as user_id, item_id::{kind} as item_id"
    return once.select(f"{ids}, occurred_at, kind, quantity, basket_id"), read, skipped
