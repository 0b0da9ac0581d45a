"""Finds the SQL files: inside the package when installed, beside it in a checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent


@cache
def sql_files(folder: str, engine: str) -> dict[str, str]:
    """A folder's SELECTs by relation name. `name.<engine>.sql` stands in for `name.sql` on that engine."""
    found = {path.stem: path.read_text("utf-8") for path in (_ROOT / "sql" / folder).glob("*.sql")}
    faster = {
        name.removesuffix(f".{engine}"): text for name, text in found.items() if name.endswith(f".{engine}")
    }
    return {name: text for name, text in found.items() if "." not in name} | faster


def migration_files() -> dict[int, str]:
    """Every migration's text by version, oldest first."""
    paths = sorted((_ROOT / "migrations").glob("*.sql"))
    return {int(path.name[:4]): path.read_text("utf-8") for path in paths}
