"""`--into`: results written to a table of the user's choosing, inside the database."""

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, StateError
from sqlrec.result import Result
from sqlrec.storage.names import parts_of
from sqlrec.storage.origin import read_origin
from sqlrec.storage.public import DATA, MODEL


class Destination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, name: str, replace: bool) -> None:
        parts = engine.with_schema(parts_of(name, fold=True))
        self._engine, self._name, self._parts, self._table = engine, name, parts, engine.dialect.quote(*parts)
        schema, table = (part.lower() for part in parts[-2:])
        source = read_origin(engine)
        here = (each for name, each in (source.tables or {}).items() if name not in source.urls)
        linked = [[part.lower() for part in each[-2:]] for each in here]
        reserved = table.startswith("sqlrec_") or (schema == engine.schema.lower() and table in DATA | MODEL)
        if reserved or [schema, table] in linked:
            raise StateError(f"sqlrec relies on {name}, so --into cannot write there. Choose another name.")
        try:
            self._columns = engine.columns(self._table)
        except DatabaseError:
            self._columns = {}
        if self._columns and not replace:
            raise StateError(
                f"The table {name} exists. Pass --replace to overwrite it, or choose another name."
            )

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
