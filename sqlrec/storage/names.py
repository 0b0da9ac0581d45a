"""Table names as users type them: `reviews`, `sales.reviews`, `"Q4 Sales"."Order"`."""

import re

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, InputError

_PART = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`][^.]*'


def parts_of(name: str, *, fold: bool = False) -> list[str]:
    """The name's dotted parts. `fold` lowers those that are bare words, as PostgreSQL does."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", name):
        raise InputError(f"{name!r} is not a table's name. Write it as table or schema.table.")
    parts = []
    for part in re.findall(_PART, name):
        if part[0] in '"`':
            parts.append(part[1:-1].replace(part[0] * 2, part[0]))
        else:
            parts.append(part.lower() if fold and part.isidentifier() else part)
    return parts


def with_schema(engine: Engine, parts: list[str]) -> list[str]:
    return (
        [engine.fetch("select current_schema()")[0][0] or engine.schema, *parts] if len(parts) == 1 else parts
    )


def existing_table(engine: Engine, name: str) -> tuple[list[str], dict[str, str]]:
    """The parts of the name of a table or view that can be read, and its columns."""
    failure = None
    for parts in (with_schema(engine, parts_of(name, fold=fold)) for fold in (False, True)):
        try:
            return parts, engine.columns(engine.dialect.quote(*parts))
        except DatabaseError as error:
            failure = failure or error
    raise InputError(f"The table {name} cannot be read: {failure}")
