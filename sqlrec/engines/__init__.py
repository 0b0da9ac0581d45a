"""Database adapters. Each is imported only when it is asked for."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlrec.engines.base import Engine, Writer
from sqlrec.errors import SettingsError

__all__ = ["Engine", "Writer", "open_engine"]

_FORMS = "Give a DuckDB path, a URL such as postgresql://user@host:5432/database, or an sc:// address."
_URL = re.compile(r"([a-z]\w*)(?:\+\w+)?://", re.IGNORECASE)
# Connection strings, and URLs with a slip in them.
_MEANT_FOR_A_SERVER = re.compile(
    r"(^|[\s;?&])(host|hostaddr|server|dbname|database|service|user|uid|port)\s*=|(password|pwd|token)\s*="
    r"|://|:.*@|^\W*(jdbc|postgres\w*|pg|sc|mysql|mariadb)(\+\w+)?(:|//)",
    re.IGNORECASE,
)


def _kind_of(target: str) -> str:
    """The text may hold a password, so no message repeats it."""
    if url := _URL.match(target):
        return url[1].lower()
    path = Path(target).expanduser()
    in_a_folder = len(path.parts) > 1 and os.path.isdir(path.parent)  # noqa: PTH112 (Path's raises on long names.)
    if _MEANT_FOR_A_SERVER.search(path.name if in_a_folder else target) and not os.path.exists(path):  # noqa: PTH110
        raise SettingsError(f"--db looks like a server's address, but is no URL. {_FORMS}")
    return "file"


def open_engine(target: Any, schema: str, read_only: bool, limits: Mapping[str, Any]) -> Engine:
    """Connect to a path or URL, or borrow the caller's connection, engine or session."""
    if isinstance(target, os.PathLike):
        target = os.fspath(target)
    if isinstance(target, str):
        target = target.removeprefix("duckdb:///")
        kind = _kind_of(target)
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
            from sqlrec.engines.postgres import open_postgres
        return open_postgres(target, schema)
    if kind in ("sc", "pyspark"):
        with _needing_extra("spark"):
            from sqlrec.engines.spark import SparkEngine

            return SparkEngine(target, schema)
    raise SettingsError(f"sqlrec cannot connect to {kind!r}. {_FORMS}")


@contextmanager
def _needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise SettingsError(
            f"This database needs sqlrec's {extra} extra ({error}). "
            f'In the sqlrec folder, run: pip install ".[{extra}]"'
        ) from None
