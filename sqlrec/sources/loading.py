"""Puts ratings that have been read and checked, and uploaded, into the schema as one change."""

from dataclasses import dataclass, replace

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine, types
from sqlrec.errors import StateError
from sqlrec.facts import SIDES
from sqlrec.schema.data import match_ids, recreate, redefining, retype_described
from sqlrec.schema.forgotten import without_forgotten
from sqlrec.schema.ids import id_types
from sqlrec.schema.origin import SUPERSEDED, Origin, read_origin, write_origin
from sqlrec.schema.public import name_taken
from sqlrec.settings import Scale

_RATING = "user_id, item_id, rating, rated_at"


@dataclass(frozen=True)
class Stored:
    """How many of the loaded pairs were there already."""

    replaced: int = 0
    outdated: int = 0  # The stored rating is the later, and stays.
    is_whole: bool = False  # The table now holds these pairs and no other row.
    forgotten: int = 0  # Left out, as from before their user was forgotten.


def stored_id_type(engine: Engine) -> str:
    return "integer" if types.is_integer(id_types(engine)["user"]) else "text"


def require_loadable(engine: Engine, origin: Origin, name: str) -> None:
    if name not in origin.data():
        raise name_taken(engine, name)
    if origin.links(name):
        raise StateError(
            f"{engine.schema}.{name} is linked to {origin.label(name)}, and sqlrec never writes there. "
            "Add the rows to that table, or load them into another --schema."
        )


def store_ratings(
    engine: Engine,
    loaded: str,
    superseded: str | None = None,
    *,
    id_type: str = "text",
    scale: Scale | None = None,
    discard: bool = False,
    latest_wins: bool = True,
) -> Stored:
    table, history, origin = engine.qualified("ratings"), engine.qualified(SUPERSEDED), read_origin(engine)
    is_first = discard or not engine.count(table)
    superseded = superseded and without_forgotten(engine, "ratings", superseded)[0]
    in_files = f"select * from {superseded or f'{history} where false'}"
    with engine.transaction():
        stored = Stored(is_whole=True)
        loaded = with_stored_ids(engine, "ratings", loaded, id_type, is_first)
        loaded, forgotten = without_forgotten(engine, "ratings", loaded)
        if is_first:
            engine.replace_rows(table, f"select {_RATING} from {loaded} order by user_id, item_id")
            if superseded or engine.count(history):
                engine.replace_rows(history, in_files)
        else:
            stored = _merge(engine, loaded, in_files, latest_wins)
        engine.prepare_for_reading("ratings", ["user_id"])
        if scale != origin.scale:
            write_origin(engine, replace(origin, scale=scale))
    return replace(stored, forgotten=forgotten)


def _merge(engine: Engine, loaded: str, superseded_in_files: str, latest_wins: bool) -> Stored:
    table, history = engine.qualified("ratings"), engine.qualified(SUPERSEDED)
    scope = Scope(engine.dialect).bind(loaded=loaded, ratings=table, sqlrec_superseded=history)
    arriving = engine.scratch(scope.with_values(latest_wins=latest_wins).select("arriving_ratings"))
    scope = scope.bind(arriving_ratings=arriving, loaded_superseded=Subquery(superseded_in_files))
    if engine.count(news := engine.scratch(scope.select("newly_superseded"))):
        engine.insert(history, f"select * from {news}")
    winners = f"(select * from {arriving} where not is_outdated)"
    # Sorted, so that one user's ratings lie together on disk.
    rows = f"select {_RATING} from {winners} as winners order by user_id, item_id"
    engine.replace_rows(table, rows, (winners, "user_id, item_id"))
    replaced = engine.count(f"{arriving} where is_stored and not is_outdated")
    return Stored(replaced, engine.count(f"{arriving} where is_outdated"))


def with_stored_ids(engine: Engine, name: str, loaded: str, id_type: str, is_first: bool) -> str:
    """Give an empty schema the id type that was asked for, and the rows that of the schema."""
    if id_type != stored_id_type(engine):
        if not is_first:
            raise StateError(
                f"The stored ids are of type {stored_id_type(engine)}. To change that, load all the "
                f"{name} with --replace."
            )
        ids = dict.fromkeys(SIDES, engine.dialect.type("bigint" if id_type == "integer" else "string"))
        with redefining(engine, ids):
            recreate(engine, name, ids)
            match_ids(engine, name)
            retype_described(engine)
    stored, brought = engine.columns(engine.qualified(name)), engine.columns(loaded)
    if all(types.family(stored[f"{side}_id"]) == types.family(brought[f"{side}_id"]) for side in SIDES):
        return loaded
    # The other log is linked, with ids such as UUIDs.
    columns = (f"cast({each} as {stored[each]}) as {each}" if each in stored else each for each in brought)
    return engine.scratch(f"select {', '.join(columns)} from {loaded}")
