"""Changing what `ratings`, `events`, `items` and `users` are."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress

from sqlrec.compiler import Scope, Subquery, macro
from sqlrec.engines import Engine, types
from sqlrec.errors import DatabaseError, StateError
from sqlrec.facts import SIDES
from sqlrec.messages import note
from sqlrec.schema import fits, records
from sqlrec.schema.ids import SAFE_DIGITS, converted_id, id_types, type_for_users
from sqlrec.schema.origin import FORGOTTEN, LEDGER, SOURCE, SUPERSEDED, Origin, copy_name, read_origin
from sqlrec.schema.public import DATA, DESCRIBED, create_view, public_select


def count_rows(engine: Engine, limit: str = "") -> dict[str, int]:
    """Of `ratings` and `events`."""
    origin, counts = read_origin(engine), {"events": 0}
    for name in origin.logs():
        try:
            counts[name] = engine.count(f"(select 1 from {engine.qualified(name)} {limit}) as counted")
        except DatabaseError as error:
            raise source_is_gone(origin, error, name) if origin.is_view(name) else error from None
    return counts


def logs_in_use(engine: Engine) -> list[str]:
    return [name for name, rows in count_rows(engine, "limit 1").items() if rows]


def count_users(engine: Engine) -> int:
    """The rows of `users`, if that table is sqlrec's."""
    return engine.count(engine.qualified("users")) if "users" in read_origin(engine).data() else 0


def source_is_gone(origin: Origin, error: DatabaseError, name: str) -> StateError:
    return StateError(
        f"The linked table {origin.label(name)} cannot be read. If it was renamed or rebuilt, "
        f"run `sqlrec link{'-events' * (name == 'events')}` again; the model stays.\n{error}"
    )


def describe_data(engine: Engine) -> None:
    """Put `current_ratings` and the comments on whatever the data's relations are now."""
    present, origin = engine.relations(), read_origin(engine)
    with suppress(DatabaseError) if origin.is_view("ratings") else nullcontext():  # Its table may be gone.
        if "ratings" in present:
            scope = Scope(engine.dialect).bind(ratings=engine.inside_views("ratings", changes=True))
            create_view(engine, "current_ratings", public_select("current_ratings", scope))
    for name in origin.data():
        if present.get(name) == "table":
            engine.comment("table", engine.qualified(name), DATA[name].comment, DATA[name].column_comments())


@contextmanager
def redefining(engine: Engine, new_id_types: Mapping[str, str]) -> Iterator[None]:
    """Surrounds the remaking of `ratings` or `items`.

    The model stays, unless the ids are now of another type.
    """
    # Not the whole model: that reads the old source, and an error would abort the transaction.
    fit_id = fits.live_fit_id(engine)
    if fit_id is not None and any(
        types.family(new_id_types[side]) != types.family(kind)
        for side, kind in _fitted_id_types(engine, fit_id).items()
    ):
        fit_id = None
        fits.drop_model_views(engine)
        note("The ids are now of another type, so the model was dropped. Run `sqlrec fit`.")
    yield
    describe_data(engine)
    if fit_id is not None:
        fits.publish(fits.require_fit(engine, fit_id))


def _fitted_id_types(engine: Engine, fit_id: int) -> dict[str, str]:
    columns = engine.columns(engine.qualified(f"{fits.prefix_of(fit_id)}scores"))
    return {side: columns[f"{side}_id"] for side in SIDES}


@contextmanager
def remake(engine: Engine, name: str) -> Iterator[None]:
    """Drop a relation for the caller to make anew. Grants on it, and views that read it, come through."""
    with engine.remaking(engine.qualified(name)):
        drop_data(engine, name)
        yield


def drop_data(engine: Engine, name: str) -> None:
    # DROP ... CASCADE on a linked table takes our views with it.
    present = engine.relations()
    for each in filter(present.get, (name, copy_name(name))):
        engine.drop(present[each], engine.qualified(each))


def recreate(engine: Engine, name: str, ids: Mapping[str, str]) -> None:
    """Make `ratings` or `events` anew, empty, with ids of these types. Call it while `redefining`."""
    dialect, table = engine.dialect, engine.qualified(name)
    dated = f"{dialect.type('timestamp')} default {macro(dialect, 'utc_now')}"
    columns = (
        f"{column} "
        f"{dated if kind == 'timestamp' else dialect.type(kind) if kind else ids[column.removesuffix('_id')]}"
        for column, (kind, _) in DATA[name].columns.items()
    )
    with remake(engine, name):
        engine.execute(f"create table {table} ({', '.join(columns)}){dialect.table_format}")
        engine.allow_replication(table)


def match_ids(engine: Engine, leader: str) -> None:
    """Ratings and events name the same users and items, so the other log follows `leader`'s id types."""
    origin, ids = read_origin(engine), id_types(engine, leader)
    for other in set(origin.logs()) - {leader}:
        theirs = id_types(engine, other)
        if all(types.family(ids[side]) == types.family(theirs[side]) for side in ids):
            continue
        if origin.links(other) or engine.count(engine.qualified(other)):
            raise StateError(
                f"The ids in {other} are of type {' and '.join(theirs.values())}, and those in {leader} "
                f"would be {' and '.join(ids.values())}. Nothing was changed.\nCast them in a view, or use "
                "another --schema."
            )
        recreate(engine, other, ids)


def retype_described(engine: Engine) -> None:
    """Give loaded items, users and exposures the types of the log's ids. Call it while `redefining`."""
    if not read_origin(engine).links("items"):
        _retype_items(engine)
    retype_users(engine)
    retype_exposures(engine)


def retype_exposures(engine: Engine) -> None:
    """Where that would lose or merge an id, they are kept as text."""
    table, text, conversions = engine.qualified(records.EXPOSURES), engine.dialect.type("string"), {}
    logged, present = id_types(engine), engine.columns(table)
    for column, side in (("user_id", "user"), ("item_id", "item"), ("via_item_id", "item")):
        wanted = "bigint" if types.is_integer(logged[side]) else logged[side]
        ids = f"select distinct {column} as id from {table} where {column} is not null"
        if (stored := types.family(present[column])) == types.family(wanted):
            continue
        if not (types.is_number(wanted) or wanted == "uuid") or _unfit_among(engine, ids, wanted):
            wanted = text
        if stored != types.family(wanted):
            conversions[column] = wanted, converted_id(engine, column, wanted)
    if conversions:
        engine.retype_columns(table, conversions)
        records.show(engine, "exposures")


def _retype_items(engine: Engine) -> None:
    wanted, text = id_types(engine)["item"], engine.dialect.type("string")
    if not (types.is_number(wanted) or wanted == "uuid"):
        wanted = text  # A cast to varchar(n) would cut longer ids short, and an enum would refuse them.
    elif unfit := _unfit_ids(engine, "items", wanted):
        note(f"The items keep their ids as text, since {unfit:,} would not be distinct {wanted} values.")
        wanted = text
    _retype(engine, "items", wanted)


def retype_users(engine: Engine) -> None:
    """They must have the log's ids, since the two make one list of users."""
    origin = read_origin(engine)
    if origin.links("users") or "users" in origin.foreign:
        return
    wanted = type_for_users(engine, id_types(engine)["user"])
    if (types.is_number(wanted) or wanted == "uuid") and (unfit := _unfit_ids(engine, "users", wanted)):
        raise StateError(
            f"The users' ids would now be of type {wanted}, and {unfit:,} of those in {engine.schema}.users "
            "would not be distinct values of it. Delete those rows first, or use another --schema."
        )
    _retype(engine, "users", wanted)


def _unfit_ids(engine: Engine, name: str, wanted: str) -> int:
    table, column = engine.qualified(name), f"{DESCRIBED[name]}_id"
    if engine.columns(table)[column] == wanted:
        return 0
    return _unfit_among(engine, f"select {column} as id from {table}", wanted)


def _unfit_among(engine: Engine, ids: str, wanted: str) -> int:
    scope = Scope(engine.dialect).with_values(kind=wanted, digits=SAFE_DIGITS.get(wanted, 0))
    return int(engine.value(scope.select("unfit_ids", ids=Subquery(ids))))


def _retype(engine: Engine, name: str, wanted: str) -> None:
    table, column = engine.qualified(name), f"{DESCRIBED[name]}_id"
    if types.family(engine.columns(table)[column]) != types.family(wanted):
        engine.retype_columns(table, {column: (wanted, converted_id(engine, column, wanted))})


def drop(engine: Engine, everything: bool) -> None:
    with engine.transaction():
        fits.drop_model_views(engine)
        if everything:
            for name in ("current_ratings", *read_origin(engine).data()):
                drop_data(engine, name)
            records.drop(engine)
            for name in (FORGOTTEN, SUPERSEDED, SOURCE, LEDGER):
                engine.drop("table", engine.qualified(name))
    fits.sweep(engine)
