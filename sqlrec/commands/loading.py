"""The commands that bring data in. Everything is read and checked first, and then stored as one change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace as changed
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlrec.commands.base import Column, Commands, flat, named_columns
from sqlrec.demo import sample
from sqlrec.engines import Engine
from sqlrec.errors import InputError, SettingsError
from sqlrec.ingest.roles import Contests, Given
from sqlrec.messages import counted, inform, note
from sqlrec.result import Result, from_dicts
from sqlrec.schema import forgotten, summary
from sqlrec.schema.ids import id_forms, known_share
from sqlrec.schema.origin import read_origin, write_origin
from sqlrec.schema.public import DESCRIBED
from sqlrec.settings import Option, checked_scale, flag
from sqlrec.sources import described, events, loading

if TYPE_CHECKING:
    from sqlrec.ingest.reader import Reader
    from sqlrec.ingest.staging import Past
    from sqlrec.ingest.values import Form

DUPLICATES = ("last", "first", "mean", "sum", "error")
ID_TYPES = ("text", "integer")
DECIMAL_MARKS = ("point", "comma")


class Loading(Commands):
    def load(
        self,
        *sources: Any,
        replace: bool = False,
        user: Column = None,
        item: Column = None,
        rating: Column = None,
        time: Column = None,
        scale: Sequence[float] | None = None,
        duplicates: str = "last",
        missing: Any = (),
        implicit: bool = False,
        wide: bool = False,
        id_type: str | None = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        decimal: str | None = None,
        time_format: str | None = None,
        skip_incomplete: bool = False,
    ) -> Result:
        """Add ratings from files or data frames. A pair that is stored already takes the new rating."""
        listed = _sources(sources)
        form = _form(
            named_columns(user=user, item=item, rating=rating, time=time),
            missing,
            id_type,
            decimal,
            implicit=implicit,
            wide=wide,
            scale=checked_scale(scale),
            duplicates=Option(DUPLICATES).check("duplicates", duplicates),
            time_format=time_format,
            skip_incomplete=skip_incomplete,
        )
        with self._loading(encoding, separator, sheet) as reader:
            return from_dicts([_load_ratings(self._engine, reader, listed, form, replace)])

    def load_events(
        self,
        *sources: Any,
        replace: bool = False,
        user: Column = None,
        item: Column = None,
        time: Column = None,
        kind: Column = None,
        quantity: Column = None,
        basket: Column = None,
        missing: Any = (),
        skip_incomplete: bool = False,
        id_type: str | None = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        decimal: str | None = None,
        time_format: str | None = None,
        event_id: Column = None,
        status: Column = None,
        amount: Column = None,
        basket_per_line: bool = False,
    ) -> Result:
        """Add events from files or data frames. Overlaps count once, and corrections replace."""
        from sqlrec.engines.duck import DuckEngine
        from sqlrec.ingest.events import read_events

        engine, listed = self._engine, _sources(sources)
        columns = named_columns(
            user=user,
            item=item,
            time=time,
            kind=kind,
            quantity=quantity,
            basket=basket,
            event_id=event_id,
            status=status,
            amount=amount,
        )
        if basket_per_line and columns:
            raise SettingsError(
                f"Under --basket-per-line every cell is an item, so drop {flag(next(iter(columns)))}."
            )
        form = _form(
            columns,
            missing,
            id_type,
            decimal,
            time_format=time_format,
            skip_incomplete=skip_incomplete,
            basket_per_line=basket_per_line,
        )
        with self._loading(encoding, separator, sheet) as reader:
            loading.require_loadable(engine, origin := read_origin(engine), "events")
            id_type = form.id_type or loading.stored_id_type(engine)
            had_commas = origin.has_decimal_commas and not replace
            with _nothing_loaded():
                form = changed(
                    form, id_type=id_type, stored_ids=id_forms(engine), had_decimal_commas=had_commas
                )
                found = read_events(reader, listed, form, _past(engine, "events", replace))
            outcomes = events.join_files(DuckEngine(reader.local, "main"), found.tables, found.times_move)
            rows = reader.local.table(found.tables[0])
            uploaded = engine.upload(rows)
            with engine.transaction():
                sample.make_way(engine, rows)
                outcomes += events.store_events(
                    engine, uploaded, id_type=id_type, discard=replace, times_move=found.times_move
                )
                _remember(engine, "events", found.contests, has_decimal_commas=found.has_decimal_commas)
            summary.note_unlisted_items(engine)
            return from_dicts([_told(outcomes, found.read, found.skipped, summary.events_in_brief(engine))])

    def load_items(
        self,
        source: Any,
        *,
        item: Column = None,
        title: Column = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        replace: bool = False,
        skip_incomplete: bool = False,
    ) -> Result:
        """Add titles, and any other columns about items. With `replace`, the items that it lacks go."""
        with self._loading(encoding, separator, sheet) as reader:
            given = named_columns(item=item, title=title)
            counts = _load_described(self._engine, reader, "items", source, given, replace, skip_incomplete)
            summary.note_unlisted_items(self._engine)
        return from_dicts([counts])

    def load_users(
        self,
        source: Any,
        *,
        user: Column = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        replace: bool = False,
        skip_incomplete: bool = False,
    ) -> Result:
        """Add what is known of users, such as their store. With `replace`, the users that it lacks go."""
        with self._loading(encoding, separator, sheet) as reader:
            given = named_columns(user=user)
            counts = _load_described(self._engine, reader, "users", source, given, replace, skip_incomplete)
            summary.note_unlisted_users(self._engine)
        return from_dicts([counts])

    @contextmanager
    def _loading(self, encoding: str, separator: str | None, sheet: str | None) -> Iterator["Reader"]:
        from sqlrec.ingest.reader import Reader

        with (
            self._session.writing(creating=True),
            self._engine.sharing_limits() as limits,
            Reader(encoding, separator, sheet, limits) as reader,
        ):
            yield reader


def _sources(sources: Sequence[Any]) -> list[Any]:
    if listed := flat(sources, list | tuple | set):
        return listed
    raise SettingsError("Name a file or a data frame to load.")


def _form(columns: Given, missing: Any, id_type: str | None, decimal: str | None, **rest: Any) -> "Form":
    from sqlrec.ingest.values import Form

    id_type = id_type and Option(ID_TYPES).check("id_type", id_type)
    decimal = decimal and Option(DECIMAL_MARKS).check("decimal", decimal)
    return Form(columns, [str(value) for value in flat([missing])], id_type=id_type, decimal=decimal, **rest)


def _told(outcomes: events.Outcomes, read: int, skipped: int, counts: dict[str, Any]) -> dict[str, Any]:
    """What became of the rows that were read. Each counts once, and columns are only ever appended."""
    if corrected := outcomes["corrected"]:
        note(
            f"{counted(corrected, 'line')} came back changed, and each correction replaced the earlier line."
        )
    forgotten.note_left_out(outcomes["forgotten"])
    left_out = outcomes["called_off"] + outcomes["forgotten"]
    changes = {name: outcomes[name] for name in ("corrected", "cancelled")}
    overlapping = read - outcomes["added"] - left_out - sum(changes.values())
    return (
        {"added": outcomes["added"], "overlapping": overlapping, "skipped": skipped + left_out}
        | counts
        | changes
    )


@contextmanager
def _nothing_loaded() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        cause, line_break, advice = str(error).partition("\n")
        error.args = (f"{cause} Nothing was loaded.{line_break}{advice}",)
        raise


def _past(engine: Engine, name: str, discard: bool) -> "Past":
    """A table that is replaced has no say. The ids in the logs still have one for items and users."""
    from sqlrec.ingest.staging import Past

    origin = read_origin(engine)
    tables = [name] * (not discard) + origin.logs() * (name in DESCRIBED)
    return Past({} if discard else origin.contests.get(name, {}), partial(known_share, engine, tables))


def _remember(engine: Engine, name: str, contests: Contests, **more: Any) -> None:
    origin = read_origin(engine)
    write_origin(engine, changed(origin, contests=origin.contests | {name: contests}, **more))


def _load_described(
    engine: Engine,
    reader: "Reader",
    name: str,
    source: Any,
    given: Given,
    discard: bool,
    skip_incomplete: bool,
) -> dict[str, int]:
    from sqlrec.ingest.described import Stored, read_described

    loading.require_loadable(engine, read_origin(engine), name)
    side = DESCRIBED[name]
    stored = Stored(
        id_forms(engine)[side], _past(engine, name, discard), described.column_kinds(engine, name)
    )
    with _nothing_loaded():
        read = read_described(reader, source, side, given, stored, skip_incomplete)
    rows, skipped = read.rows, read.skipped
    uploaded, left_out = engine.upload(rows), 0
    with engine.transaction():
        sample.make_way(engine, rows)
        if name == "users":
            uploaded, left_out = forgotten.without_forgotten(engine, name, uploaded)
        removed = described.store_described(engine, name, uploaded, discard)
        _remember(engine, name, {side: read.contest} if read.contest else stored.past.contests)
    forgotten.note_left_out(left_out)
    total = engine.count(engine.qualified(name))
    return {"loaded": len(rows) - left_out, name: total, "skipped": skipped + left_out, "removed": removed}


def _load_ratings(
    engine: Engine, reader: "Reader", sources: Sequence[Any], form: "Form", discard: bool
) -> dict[str, Any]:
    """Without `discard`, the stored scale and id type hold for the new ratings too."""
    from sqlrec.ingest.ratings import read_ratings

    origin = read_origin(engine)
    loading.require_loadable(engine, origin, "ratings")
    scale = form.scale or (None if discard else origin.scale)
    id_type = form.id_type or loading.stored_id_type(engine)
    with _nothing_loaded():
        read = read_ratings(
            reader, sources, changed(form, scale=scale, id_type=id_type, stored_ids=id_forms(engine))
        )
    uploaded = engine.upload(read.rows), None if read.superseded is None else engine.upload(read.superseded)
    with engine.transaction():
        sample.make_way(engine, read.rows)
        stored = loading.store_ratings(
            engine,
            *uploaded,
            id_type=id_type,
            scale=scale,
            discard=discard,
            latest_wins=form.duplicates != "first",
        )
    forgotten.note_left_out(stored.forgotten)
    if form.implicit:
        note(
            "--implicit keeps one row for each pair. `sqlrec load-events` keeps times and repeats, for "
            "better lists."
        )
    if stored.outdated:
        note(
            f"Skipped {counted(stored.outdated, 'pair')} older than what is stored: the latest rating stays."
        )
    if stored.replaced and form.duplicates == "sum":
        note(
            f"These sums replaced {counted(stored.replaced, 'stored sum')}, and were not added to them. "
            "For totals, load all the files in one command."
        )
    summary.note_unlisted_items(engine)
    if read.repeated:
        note(f"{counted(read.repeated, 'row')} rated a pair again; --duplicates {form.duplicates} decided.")
    counts = summary.rating_counts(engine, are_current=stored.is_whole)
    summary.note_unrated_zeros(engine, counts, "load again with --replace --missing 0")
    first_user = read.rows.limit(1).fetchall()[0][0]
    if id_type == "text" and not form.id_type and counts["ratings"] == read.pairs and first_user.isdecimal():
        inform(f"Ids are kept as text, so in SQL write '{first_user}'. --id-type integer stores numbers.")
    return {
        "added": read.pairs - stored.replaced - stored.outdated - stored.forgotten,
        "replaced": stored.replaced,
        "skipped": read.skipped + stored.outdated + stored.forgotten,
        "repeated": read.repeated,
        **{name: counts[name] for name in ("ratings", "users", "items", "lowest", "highest")},
    }
