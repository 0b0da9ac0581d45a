"""Settings of a DuckDB instance, which every connection to its file shares: ours hold only while we work."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb

from sqlrec.errors import SettingsError

_BINARY_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}
_SIZE = re.compile(
    r"\s*(\d*\.?\d+(?:e\d+)?)\s*(?:([kmgt])(?:i?b|[a-z]{3}bytes?)?|b|bytes?)\s*", re.IGNORECASE
)
_LEAST_MEMORY = 10**7

_guard = threading.Lock()
_borrowers: Counter[tuple[str, str]] = Counter()
_originals: dict[tuple[str, str], Any] = {}


def checked_memory_limit(given: object) -> str:
    text = str(given)
    if re.fullmatch(r"[1-9]\d?%|100%|-1|none", text):
        return text
    size = _SIZE.fullmatch(text)
    if not size or float(size[1]) * 1000 ** " kmgt".index((size[2] or " ").lower()) < _LEAST_MEMORY:
        raise SettingsError(f"--memory-limit takes a size of at least 10MB, such as 4GB; not {text!r}.")
    return text


def current(connection: duckdb.DuckDBPyConnection, name: str) -> Any:
    return connection.execute(f"select current_setting('{name}')").fetchall()[0][0]


def in_bytes(shown: str) -> int:
    """DuckDB shows a size cut to one decimal. The middle of that tenth shows the same again."""
    amount, unit = shown.split()
    return int((float(amount) + 0.05) * _BINARY_UNITS.get(unit, 2**50))


@contextmanager
def borrowed(connection: duckdb.DuckDBPyConnection, instance: str, name: str, value: Any) -> Iterator[None]:
    """Of several who overlap, the last puts back what the first found."""
    key = instance, name
    with _guard:
        before = current(connection, name)
        connection.execute(f"set {name} = ?", [value])
        _originals.setdefault(key, before)
        _borrowers[key] += 1
    try:
        yield
    finally:
        with _guard, suppress(duckdb.Error):
            _borrowers[key] -= 1
            _restore(connection, name, before if _borrowers[key] else _originals.pop(key))


def _restore(connection: duckdb.DuckDBPyConnection, name: str, shown: Any) -> None:
    if shown == "Unlimited":
        shown = "-1"
    elif name == "memory_limit":
        shown = f"{in_bytes(shown)} bytes"
    connection.execute(f"set {name} = ?", [shown])
