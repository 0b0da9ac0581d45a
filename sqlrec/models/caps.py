"""`--at-most N --per COLUMN`, once or several times."""

from collections.abc import Mapping
from typing import Any

from sqlrec.engines.dialects import Dialect
from sqlrec.errors import SettingsError

# By column of `items`, how many of a list's items may share a value.
Caps = Mapping[str, int]


def paired(at_most: Any, per: Any) -> dict[str, int]:
    """One number serves every column. Of several for one column, the smallest holds."""
    sizes, columns = (
        list(each) if isinstance(each, tuple) else [each] * (each is not None) for each in (at_most, per)
    )
    if bool(sizes) != bool(columns):
        raise SettingsError("--at-most and --per go together, as in --at-most 2 --per category.")
    if 1 < len(sizes) != len(columns) > 1:
        raise SettingsError(
            f"There are {len(sizes)} --at-most and {len(columns)} --per. Give each column its number, "
            "as in --at-most 2 --per category --at-most 4 --per brand."
        )
    caps, spelled = dict[str, int](), dict[str, str]()
    for place in range(max(len(sizes), len(columns))):
        column, size = columns[place % len(columns)], sizes[place % len(sizes)]
        column = spelled.setdefault(column.lower(), column)
        caps[column] = min(size, caps.get(column, size))
    return caps


def as_options(caps: Caps) -> dict[str, Any]:
    listed = {"at_most": tuple(caps.values()), "per": tuple(caps)}
    return {name: each if len(each) > 1 else next(iter(each), None) for name, each in listed.items()}


def constants(caps: Caps) -> dict[str, Any]:
    def columns(sql: Dialect) -> list[str]:
        return [sql.as_text(sql.quote(name)) for name in caps]

    return {
        "caps": len(caps),
        "at_most": min(caps.values(), default=0),
        "per_column": (lambda sql: sql.joined_texts(columns(sql))) if caps else None,
        "category_of_cap": lambda sql: sql.by_number("sqlrec_cap", columns(sql)),
        "size_of_cap": lambda sql: sql.by_number("sqlrec_cap", map(str, caps.values())),
    }
