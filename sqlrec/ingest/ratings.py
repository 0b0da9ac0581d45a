"""Ratings from files or frames: checked, converted, and one row for each pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.errors import InputError
from sqlrec.ingest.folders import exports
from sqlrec.ingest.ids import drop_incomplete, require_ids, tidy_ids
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import IMPLICIT, RATINGS
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.staging import stage
from sqlrec.ingest.values import (
    SKIP_BLANKS,
    Form,
    day_comes_first,
    parse_values,
    parsing_scope,
    require_values,
)
from sqlrec.ingest.wide import wide_cells
from sqlrec.spellings import IdForm

_ROLES = ("user", "item", "rating", "time")
_NO_EVENT = ("0", "false", "False", "FALSE")
_DROP_UNRATED = (
    "delete from cells where coalesce(rating, '') in (select text from number_values where is_missing)"
)


@dataclass(frozen=True)
class Ratings:
    rows: DuckDBPyRelation
    superseded: DuckDBPyRelation | None  # What repeated pairs had at earlier times.
    pairs: int
    skipped: int
    repeated: int


def read_ratings(reader: Reader, sources: Sequence[Any], form: Form) -> Ratings:
    missing = [*form.missing, *(_NO_EVENT if form.wide and form.implicit else ())]
    scope = parsing_scope(reader, form, missing)
    low, high = scope.values["low"], scope.values["high"]
    sheets, skipped = [], 0
    for source in exports(sources, by_file=form.wide):
        sheets.append(sheet := _stage(reader, source, form))
        reader.trim(*_ROLES)
        if form.skip_incomplete:
            needed = (IMPLICIT if form.implicit else RATINGS).required
            skipped += drop_incomplete(reader, sheet, needed, "user, item or rating")
        for role in ("user", "item"):
            stored = form.stored_ids.get(role, IdForm())
            tidy_ids(reader, sheet, role, IdForm(form.id_type == "integer", stored.with_decimals))
        scope = parse_values(reader, scope, sheet, form, ["rating"])
        skipped += reader.run(_DROP_UNRATED)[0][0]
        for role in ("user", "item"):
            require_ids(reader, sheet, role, form.id_type == "integer", SKIP_BLANKS)
        require_values(reader, scope, sheet)
        select = scope.with_values(
            file=len(sheets) - 1, day_first=day_comes_first(reader, scope, sheet)
        ).select("accepted")
        reader.run(f"{'insert into accepted' if len(sheets) > 1 else 'create table accepted as'} {select}")

    accepted = reader.run("select count(*) from accepted")[0][0]
    if not accepted:
        raise InputError(f"{', '.join(sheet.label for sheet in sheets)}: there are no ratings in it.")
    reader.run("drop table cells; drop table time_values")
    pairs = reader.run("select count(distinct hash(user_id, item_id)) from accepted")[0][0]
    if pairs == accepted:  # No pair is there twice, so there is nothing to sort.
        reader.run("create view one_per_pair as select * from accepted")
    else:
        pairs = reader.run(f"create table one_per_pair as {scope.select('one_per_pair')}")[0][0]
    if form.duplicates == "error" and pairs < accepted:
        again = reader.run(scope.select("first_repeat"))[0]
        raise InputError(
            f"{sheets[again.file].place(again.line)}: the user {again.user_id!r} rates the item "
            f"{again.item_id!r} again. Choose what counts with --duplicates last, first, mean or sum."
        )
    if form.duplicates == "sum":
        for bad in reader.run(scope.select("first_bad_sum")):
            raise InputError(
                f"The user {bad.user_id!r}'s ratings of the item {bad.item_id!r} add up to {bad.rating:g}, "
                f"outside the scale of {low:g} to {high:g}.\nWiden --scale, or choose another --duplicates."
            )
    kind = "bigint" if form.id_type == "integer" else "varchar"
    rows = reader.local.table("one_per_pair").select(
        f"user_id::{kind} as user_id, item_id::{kind} as item_id, rating, rated_at"
    )
    superseded = reader.local.sql(scope.select("superseded_in_files")) if pairs < accepted else None
    return Ratings(rows, superseded, pairs, skipped, accepted - pairs)


def _stage(reader: Reader, source: Any, form: Form) -> Sheet:
    roles = IMPLICIT if form.implicit and not (form.columns.get("rating") or form.missing) else RATINGS
    if form.wide:
        sheet = reader.open(source, roles, matrix=True)
        reader.stage_rows(_ROLES, wide_cells(sheet, form.columns.get("user"), form.missing))
        return sheet
    staged = stage(reader, source, roles, form.columns)
    staged.fill_cells({role: staged.cell(role) for role in _ROLES})
    return staged.sheet
