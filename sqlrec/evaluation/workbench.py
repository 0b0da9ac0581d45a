"""Where trial models are fitted: in the database, or on a copy if it allows no scratch tables."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from sqlrec.engines import Engine, open_engine, types
from sqlrec.messages import inform
from sqlrec.migrations import migrate
from sqlrec.schema.data import match_ids
from sqlrec.schema.origin import SUPERSEDED, read_origin, write_origin


@contextmanager
def workbench(engine: Engine) -> Iterator[Engine]:
    if engine.has_scratch_tables:
        yield engine
        return
    from sqlrec.engines.duck import without_wildcards

    inform(
        "This session can make no temporary tables, so the trials run on a copy in a temporary DuckDB file."
    )
    with (
        tempfile.TemporaryDirectory(prefix="sqlrec-") as folder,
        closing(open_engine(Path(folder, "sqlrec_copy.duckdb"), engine.schema, False, {})) as local,
    ):
        migrate(local)
        write_origin(local, replace(read_origin(local), scale=read_origin(engine).scale))
        for name in engine.relations().keys() & {*read_origin(engine).logs(), "items", SUPERSEDED}:
            path, table = Path(folder, f"{name}.csv"), engine.qualified(name)
            engine.download(f"select * from {table}", path)
            literal = local.dialect.literal
            kinds = (f"{literal(column)}: '{_local(kind)}'" for column, kind in engine.columns(table).items())
            options = (
                "auto_detect = false, header = false, hive_partitioning = false, allow_quoted_nulls = false"
            )
            rows = (
                f"read_csv({literal(without_wildcards(path))}, columns = {{{', '.join(kinds)}}}, {options})"
            )
            local.execute(f"create or replace table {local.qualified(name)} as select * from {rows}")
        match_ids(local, "ratings")
        yield local


def _local(kind: str) -> str:
    if types.is_integer(kind):
        return "bigint"
    if types.is_float(kind) or (types.is_decimal(kind) and not kind.endswith(",0)")):
        return "double"
    return {"timestamp without time zone": "timestamp", "boolean": "boolean", "date": "date"}.get(
        kind, "varchar"
    )
