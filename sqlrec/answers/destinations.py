"""`--into`: results written to a table of the user's choosing, in this database or with `--to` in another."""

from sqlrec.answers.protected import LocalCatalog, is_protected, name_in_use, refusal
from sqlrec.engines import Engine, types
from sqlrec.result import Result
from sqlrec.schema.ids import id_types
from sqlrec.schema.names import parts_of, spellings_of
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import PUBLIC

_BATCH_ROWS = 20_000


class Destination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, name: str, replace: bool) -> None:
        parts = engine.with_schema(parts_of(name, fold=True))
        self._engine, self._name, self._parts, self._table = engine, name, parts, engine.dialect.quote(*parts)
        table, place = parts[-1].lower(), LocalCatalog(engine).place_of(parts)
        is_ours = table in PUBLIC and parts[-2].lower() == engine.schema.lower()
        is_on_a_server = engine.dialect.name != "duckdb"
        if (
            is_ours
            or table.startswith("sqlrec_")
            or (place and is_protected(engine, place, asks_elsewhere=is_on_a_server))
        ):
            raise refusal(name)
        if place and not replace:
            raise name_in_use(name)
        self._columns = engine.columns(self._table) if place else {}

    def write(self, select: str) -> Result:
        engine = self._engine
        rows = engine.scratch(select)
        with engine.transaction():
            if list(self._columns.items()) == list(engine.columns(rows).items()):
                engine.replace_rows(self._table, f"select * from {rows}")  # Views and grants on it stay.
            elif self._columns or not engine.dialect.transactional:
                # Built aside, so that its readers neither wait for that nor see a part of it.
                aside = engine.dialect.quote(*self._parts[:-1], f"sqlrec_new_{self._parts[-1]}")
                engine.drop("table", aside)
                engine.create_table(aside, f"select * from {rows}")
                with engine.remaking(self._table):
                    engine.drop("table", self._table)
                    engine.rename_table(aside, self._parts)
            else:
                engine.create_table(self._table, f"select * from {rows}")
        return Result(["table", "rows"], [[self._name, engine.count(rows)]])


class RemoteDestination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, url: str, name: str, replace: bool) -> None:
        from sqlrec.remote import secrets
        from sqlrec.remote.writing import RemoteTable

        origin, parts, whole = read_origin(engine), spellings_of(name)[0], secrets.parsed(url, "--to")
        self._engine, self._name, self._table = engine, name, RemoteTable(secrets.with_secrets(whole), parts)
        if place := self._table.place:
            if place.name.startswith("sqlrec_") or is_protected(engine, place, asks_elsewhere=True):
                raise refusal(name)
            if not replace:
                raise name_in_use(name)
        self._id_types = {side: _kind(kind, "text id") for side, kind in id_types(engine).items()}
        products = {secrets.product(secrets.parsed(each, "--from")) for each in origin.urls.values()}
        if secrets.product(whole) in products:
            self._id_types |= origin.remote_id_types

    def write(self, select: str) -> Result:
        engine = self._engine
        rows = engine.scratch(select)
        kinds = {name: _kind(kind, "string") for name, kind in engine.columns(rows).items()}
        kinds |= {
            name: kind
            for side, kind in self._id_types.items()
            for name in kinds
            if name.endswith(f"{side}_id")
        }
        total = engine.count(rows)
        self._table.write(engine.batches(rows, _BATCH_ROWS), total, kinds)
        return Result(["table", "rows"], [[self._name, total]])


def _kind(engines_type: str, otherwise: str) -> str:
    if types.is_integer(engines_type):
        return "bigint"
    return "double" if types.is_float(engines_type) else otherwise
