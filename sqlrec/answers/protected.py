"""What `--into` must never replace: sqlrec's own tables, linked ones, and those under a linked view."""

from collections.abc import Sequence
from contextlib import suppress

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, SqlrecError, StateError
from sqlrec.places import Catalog, Place
from sqlrec.schema.origin import Origin, read_origin
from sqlrec.schema.public import PUBLIC


class LocalCatalog(Catalog):
    def __init__(self, engine: Engine) -> None:
        self._engine, self.grammar = engine, engine.dialect.name

    def place_of(self, name: Sequence[str]) -> Place | None:
        engine = self._engine
        with suppress(DatabaseError):
            if whole := engine.find_table(list(name)):
                columns = engine.columns(engine.dialect.quote(*whole))
                return Place.of(*engine.database_and_schema(whole), whole[-1], columns)
        return None

    def definition_of(self, name: Sequence[str]) -> str | None:
        return self._engine.definition(self._engine.find_table(list(name)) or list(name))


def refusal(name: str) -> StateError:
    return StateError(
        f"sqlrec reads {name}, or relies on it, so --into cannot write there. Choose another name."
    )


def name_in_use(name: str) -> StateError:
    return StateError(f"The table {name} exists. Pass --replace to overwrite it, or choose another name.")


def is_protected(engine: Engine, place: Place, *, asks_elsewhere: bool) -> bool:
    """`asks_elsewhere` says that the table may be in a database which `--from` names."""
    origin, here = read_origin(engine), LocalCatalog(engine)
    if place.name in PUBLIC and place == here.place_of([engine.schema, place.name]):
        return True
    for name, parts in origin.tables.items():
        if name in origin.urls and not asks_elsewhere:
            continue
        places = (
            _places_elsewhere(origin.urls[name], parts) if name in origin.urls else here.places_under(parts)
        )
        if place in places or (not places and _resembles(place, origin, name)):
            return True
    return False


def _places_elsewhere(url: str, parts: Sequence[str]) -> set[Place]:
    from sqlrec.remote.catalog import RemoteCatalog
    from sqlrec.remote.connecting import reading_from

    with suppress(SqlrecError), reading_from(url) as connection:
        return RemoteCatalog(connection).places_under(parts)
    return set()


def _resembles(place: Place, origin: Origin, name: str) -> bool:
    """Where the source cannot be asked, any table with its name and its linked columns may be it."""
    linked = {column.lower() for column in origin.columns[name].values()}
    return place.name == origin.tables[name][-1].lower() and linked <= place.columns
