"""Small tables that start in the driver: ids asked for, fitted numbers, descriptions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sqlrec.engines import Engine

if TYPE_CHECKING:
    from numpy.typing import NDArray


def upload_rows(engine: Engine, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> str:
    """The rows travel as bound values, through the driver's own DuckDB. `columns` maps names to types."""
    import duckdb

    listed = ", ".join(f"unnest(cast(? as {kind}[])) as {name}" for name, kind in columns.items())
    by_column = [list(column) for column in zip(*rows, strict=True)] or [[] for _ in columns]
    with duckdb.connect() as local:
        local.execute(f"create table staged as select {listed}", by_column)
        return engine.upload(local.table("staged"))


def upload_arrays(engine: Engine, arrays: Mapping[str, "NDArray[Any]"]) -> str:
    import duckdb

    with duckdb.connect() as local:
        local.register("staged", dict(arrays))
        return engine.upload(local.table("staged"))
