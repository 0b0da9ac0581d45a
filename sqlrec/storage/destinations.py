"""`--into`: results written to a table of the user's choosing, inside the database."""

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, StateError
from sqlrec.result import Result
from sqlrec.storage.names import parts_of, with_schema
from sqlrec.storage.public import DATA, MODEL
from sqlrec.storage.source import read_source


class Destination:
    """Checked when made, so that a refusal comes before the work."""

    def __init__(self, engine: Engine, name: str, replace: bool) -> None:
        parts = with_schema(engine, parts_of(name, fold=True))
        self._engine, self._name, self._table = engine, name, engine.dialect.quote(*parts)
        schema, table = (part.lower() for part in parts[-2:])
        linked = [
            [part.lower() for part in each[-2:]] for each in (read_source(engine).tables or {}).values()
        ]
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
            else:
                engine.drop("table", self._table)
                engine.create_table(self._table, f"select * from {rows}")
        return Result(["table", "rows"], [[self._name, engine.count(rows)]])
