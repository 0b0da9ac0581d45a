"""`--into`: results written to a table of the user's choosing, inside the database."""

from sqlrec.engines import Engine
from sqlrec.result import Result
from sqlrec.schema.names import parts_of
from sqlrec.schema.public import DATA, MODEL
from sqlrec.sources.protected import LocalCatalog, is_protected, name_in_use, refusal


class Destination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, name: str, replace: bool) -> None:
        parts = engine.with_schema(parts_of(name, fold=True))
        self._engine, self._name, self._parts, self._table = engine, name, parts, engine.dialect.quote(*parts)
        table, place = parts[-1].lower(), LocalCatalog(engine).place_of(parts)
        is_ours = table in DATA | MODEL and parts[-2].lower() == engine.schema.lower()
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
            elif self._columns:  # Built aside, so that its readers do not wait for that.
                aside = engine.dialect.quote(*self._parts[:-1], f"sqlrec_new_{self._parts[-1]}")
                engine.drop("table", aside)
                engine.create_table(aside, f"select * from {rows}")
                with engine.remaking(self._table):
                    engine.drop("table", self._table)
                    engine.rename_table(aside, self._parts)
            else:
                engine.create_table(self._table, f"select * from {rows}")
        return Result(["table", "rows"], [[self._name, engine.count(rows)]])
