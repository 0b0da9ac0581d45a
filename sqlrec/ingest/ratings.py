"""Ratings from files or frames: checked, converted, and one row for each pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.compiler import Scope
from sqlrec.errors import InputError
from sqlrec.ingest.columns import IMPLICIT, RATINGS, Given
from sqlrec.ingest.ids import require_ids, tidy_ids
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.wide import wide_cells
from sqlrec.messages import counted, note
from sqlrec.spellings import IdForm

_ROLES = ("user", "item", "rating", "time")
_SKIP_BLANKS = "Correct it, or pass --skip-incomplete to leave such rows out."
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
    skip_incomplete: bool = False
    stored_ids: Mapping[str, IdForm] = field(default_factory=dict)


@dataclass(frozen=True)
class Ratings:
    rows: DuckDBPyRelation
    superseded: DuckDBPyRelation | None  # What repeated pairs had at earlier times.
    pairs: int
    skipped: int
    repeated: int


def parsing_scope(reader: Reader, form: Form, missing: Sequence[str]) -> Scope:
    reader.run("create table missing_values as select unnest(cast(? as varchar[])) as text", [list(missing)])
    low, high = form.scale or (-1e15, 1e15)
    held = ("missing_values", "rating_values", "time_values", "accepted", "one_per_pair")
    return reader.scope.bind(**{name: name for name in held}).with_values(
        implicit=form.implicit,
        decimal=form.decimal or "",
        has_time_format=bool(form.time_format),
        time_format=form.time_format or "%Y",
        duplicates=form.duplicates,
        integer_ids=form.id_type == "integer",
        may_be_blank=False,
        low=low,
        high=high,
    )


def parse_values(reader: Reader, scope: Scope) -> int:
    """Read each distinct rating and time of `cells` once. Returns how many "not rated" rows it drops."""
    reader.trim("rating", "time")
    for name in ("rating_values", "time_values"):
        reader.run(f"create or replace table {name} as {scope.select(name)}")
    missing = "select rating_text from rating_values where is_missing"
    return int(reader.run(f"delete from cells where coalesce(rating, '') in ({missing})")[0][0])


def read_ratings(reader: Reader, sources: Sequence[Any], form: Form) -> Ratings:
    missing = [*form.missing, *(_NO_EVENT if form.wide and form.implicit else ())]
    scope = parsing_scope(reader, form, missing)
    low, high = scope.values["low"], scope.values["high"]
    sheets, skipped = [], 0
    for source in sources:
        sheets.append(sheet := _stage(reader, source, form))
        skipped += _skip_incomplete(reader, sheet, form) if form.skip_incomplete else 0
        for role in ("user", "item"):
            stored = form.stored_ids.get(role, IdForm())
            tidy_ids(reader, sheet, role, IdForm(form.id_type == "integer", stored.with_decimals))
        skipped += parse_values(reader, scope)
        for role in ("user", "item"):
            require_ids(reader, sheet, role, form.id_type == "integer", _SKIP_BLANKS)
        require_values(reader, scope, sheet, form)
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


def _skip_incomplete(reader: Reader, sheet: Sheet, form: Form) -> int:
    needed = ('"user"', "item", *(() if form.implicit else ("rating",)))
    blank = " or ".join(f"coalesce(trim({column}, e' \\t'), '') = ''" for column in needed)
    if rows := reader.run(f"delete from cells where {blank}")[0][0]:
        note(f"{sheet.label}: left out {counted(rows, 'row')} with a blank user, item or rating.")
    return int(rows)


def _stage(reader: Reader, source: Any, form: Form) -> Sheet:
    roles = IMPLICIT if form.implicit and not (form.columns.get("rating") or form.missing) else RATINGS
    sheet = reader.open(source, roles, matrix=form.wide)
    if form.wide:
        reader.stage_rows(_ROLES, wide_cells(sheet, form.columns.get("user"), form.missing))
    else:
        reader.stage_roles(sheet, roles, form.columns, _ROLES)
    return sheet


def require_values(reader: Reader, scope: Scope, sheet: Sheet, form: Form, what: str = "rating") -> None:
    for bad in reader.run(scope.select("first_bad_value")):
        rating = (bad.rating_text or "")[:80]
        low, high = form.scale or (-1e15, 1e15)
        outcome = "skip such rows" if what == "rating" else "read it as blank"
        skip = f"Correct it, or pass --missing {rating if rating.isalnum() else repr(rating)} to {outcome}."
        raise InputError(
            f"{sheet.place(bad.line)}: "
            + {
                "empty": f"the rating is empty.\n{_SKIP_BLANKS}",
                "no number": f'the {what} "{rating}" is not a number.\n{skip}',
                "off scale": f'the {what} "{rating}" is outside the scale of {low:g} to {high:g}.\n{skip}',
                "comma": f'the comma in "{rating}" may mark decimals or thousands.\n'
                "Say which mark is the decimal one: --decimal comma or --decimal point.",
                "short year": f'the time "{bad.time_text}" falls before the year 1000.\n'
                "Correct it; in --time-format, a year of two digits is %y and one of four is %Y.",
                "no time": f'the time "{bad.time_text}" is in no form that sqlrec knows.\n'
                "Correct it, or describe it with --time-format, such as %d.%m.%Y.",
            }[bad.fault]
        )


def day_comes_first(reader: Reader, scope: Scope, sheet: Sheet) -> bool:
    dates = reader.run(scope.select("date_orders"))[0]
    if dates.day_first == dates.month_first and dates.example:
        raise InputError(
            f'{sheet.place(dates.line)}: in "{dates.example}", the day or the month may come first.\n'
            "Say which with --time-format, such as %d/%m/%Y or '%m/%d/%Y %H:%M'."
        )
    return bool(dates.day_first)
