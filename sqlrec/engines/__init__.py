"""Database adapters. Each is imported only when it is asked for."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlrec.engines.base import Engine, Writer
from sqlrec.errors import SettingsError

__all__ = ["Engine", "Writer", "open_engine"]


def open_engine(target: Any, schema: str, read_only: bool, limits: Mapping[str, Any]) -> Engine:
    """Connect to a path or URL, or borrow the caller's connection, engine or session."""
    if isinstance(target, os.PathLike):
        target = os.fspath(target)
    if isinstance(target, str):
        target = target.removeprefix("duckdb:///")
        kind = target.split("://")[0].split("+")[0] if "://" in target else "file"
    else:
        kind = type(target).__module__.split(".")[0].lstrip("_")

    if kind == "file":
        from sqlrec.engines.duck import DuckEngine

        return DuckEngine.open(Path(target), schema, read_only, limits)
    if limits:
        raise SettingsError(
            "--threads and --memory-limit apply to a DuckDB file that sqlrec opens. "
            "Set them on your own connection or server instead."
        )
    if kind == "duckdb" and not isinstance(target, str):
        from sqlrec.engines.duck import DuckEngine

        return DuckEngine(target, schema)
    if kind in ("postgresql", "postgres", "sqlalchemy"):
        with _needing_extra("postgres"):
            from sqlrec.engines.postgres import PostgresEngine
        return PostgresEngine(target, schema)
    if kind in ("sc", "pyspark"):
        with _needing_extra("spark"):
            from sqlrec.engines.spark import SparkEngine

            return SparkEngine(target, schema)
    raise SettingsError(
        f"sqlrec cannot connect to {kind!r}. Give a DuckDB path, a postgresql:// URL or an sc:// address."
    )


@contextmanager
def _needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise SettingsError(
            f"This database needs sqlrec's {extra} extra ({error}). "
            f'In the sqlrec folder, run: pip install ".[{extra}]"'
        ) from None
