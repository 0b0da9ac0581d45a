"""Ratings from files or frames: checked, converted, and one row for each pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.errors import InputError
from sqlrec.ingest.columns import EVENTS, RATINGS, Given
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.wide import wide_cells
from sqlrec.pipeline.scope import Scope

_ROLES = ("user", "item", "rating", "time")
_NO_EVENT = ("0", "false", "False", "FALSE")


@dataclass(frozen=True)
class Form:
    """How the ratings are written."""

    columns: Given
    missing: Sequence[str] = ()
    implicit: bool = False
    wide: bool = False
    scale: tuple[float, float] | None = None
    duplicates: str = "last"
    id_type: str | None = None
    decimal: str | None = None
    time_format: str | None = None


@dataclass(frozen=True)
class Ratings:
    rows: DuckDBPyRelation
    pairs: int
    skipped: int
    repeated: int


def read_ratings(reader: Reader, sources: Sequence[Any], form: Form) -> Ratings:
    missing = [*form.missing, *(_NO_EVENT if form.wide and form.implicit else ())]
    reader.run("create table missing_values as select unnest(cast(? as varchar[])) as text", [missing])
    low, high = form.scale or (-1e15, 1e15)
    scope = reader.scope.bind(
        missing_values="missing_values", parsed="parsed", accepted="accepted"
    ).with_values(
        implicit=form.implicit,
        decimal=form.decimal or "",
        has_time_format=bool(form.time_format),
        time_format=form.time_format or "%Y",
        duplicates=form.duplicates,
        integer=form.id_type == "integer",
        low=low,
        high=high,
    )
    sheets, skipped = [], 0
    for source in sources:
        sheets.append(sheet := _stage(reader, source, form))
        reader.run(f"create or replace table parsed as {scope.select('parsed')}")
        skipped += reader.run("delete from parsed where is_missing")[0][0]
        reader.run("delete from cells where line not in (select line from parsed)")
        for role in ("user", "item"):
            reader.require_ids(sheet, role, form.id_type == "integer")
        _require_values(reader, scope, sheet, form)
        select = scope.with_values(
            file=len(sheets) - 1, day_first=_day_comes_first(reader, scope, sheet)
        ).select("accepted")
        reader.run(f"{'insert into accepted' if len(sheets) > 1 else 'create table accepted as'} {select}")

    accepted = reader.run("select count(*) from accepted")[0][0]
    if not accepted:
        raise InputError(f"{', '.join(sheet.label for sheet in sheets)}: there are no ratings in it.")
    pairs = reader.run(f"create table one_per_pair as {scope.select('one_per_pair')}")[0][0]
    if form.duplicates == "error" and pairs < accepted:
        again = reader.run(scope.select("first_repeat"))[0]
        raise InputError(
            f"{sheets[again.file].place(again.line)}: the user {again.user_id!r} "
            f"rates the item {again.item_id!r} "
            "again. Choose what counts with --duplicates last, first, mean or sum."
        )
    kind = "bigint" if form.id_type == "integer" else "varchar"
    rows = reader.local.table("one_per_pair").select(
        f"user_id::{kind} as user_id, item_id::{kind} as item_id, rating, rated_at"
    )
    return Ratings(rows, pairs, skipped, accepted - pairs)


def _stage(reader: Reader, source: Any, form: Form) -> Sheet:
    roles = EVENTS if form.implicit and not (form.columns.get("rating") or form.missing) else RATINGS
    sheet = reader.open(source, roles, matrix=form.wide)
    if form.wide:
        reader.stage_rows(_ROLES, wide_cells(sheet, form.columns.get("user"), form.missing))
    else:
        reader.stage_roles(sheet, roles, form.columns, _ROLES)
    return sheet


def _require_values(reader: Reader, scope: Scope, sheet: Sheet, form: Form) -> None:
    for bad in reader.run(scope.select("first_bad_value")):
        rating = (bad.rating_text or "")[:80]
        low, high = form.scale or (-1e15, 1e15)
        skip = (
            f"Correct it, or pass --missing {rating if rating.isalnum() else repr(rating)} to skip such rows."
        )
        raise InputError(
            f"{sheet.place(bad.line)}: "
            + {
                "empty": f"the rating is empty.\n{skip}",
                "no number": f'the rating "{rating}" is not a number.\n{skip}',
                "off scale": f'the rating "{rating}" is outside the scale of {low:g} to {high:g}.\n{skip}',
                "comma": f'the comma in "{rating}" may mark decimals or thousands.\n'
                "Say which mark is the decimal one: --decimal comma or --decimal point.",
                "no time": f'the time "{bad.time_text}" is in no form that sqlrec knows.\n'
                "Correct it, or describe it with --time-format, such as %d.%m.%Y.",
            }[bad.fault]
        )


def _day_comes_first(reader: Reader, scope: Scope, sheet: Sheet) -> bool:
    dates = reader.run(scope.select("date_orders"))[0]
    if dates.day_first == dates.month_first and dates.example:
        raise InputError(
            f'{sheet.place(dates.line)}: in "{dates.example}", the day or the month may come first.\n'
            "Say which with --time-format, such as %d/%m/%Y or '%m/%d/%Y %H:%M'."
        )
    return bool(dates.day_first)
