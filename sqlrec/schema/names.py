"""Table names as users type them: `reviews`, `sales.reviews`, `"Q4 Sales"."Order"`."""

import re
from contextlib import suppress
from itertools import product

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, InputError

_PART = r'"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`][^.]*'


def parts_of(name: str, *, fold: bool = False) -> list[str]:
    """The name's dotted parts. `fold` lowers the ASCII letters of bare words, as PostgreSQL does."""
    if not re.fullmatch(rf"(?:{_PART})(?:\.(?:{_PART})){{0,2}}", name):
        raise InputError(f"{name!r} is not a table's name. Write it as table or schema.table.")
    parts = []
    for part in re.findall(_PART, name):
        if part[0] in '"`':
            parts.append(part[1:-1].replace(part[0] * 2, part[0]))
        else:
            parts.append(part.encode().lower().decode() if fold and re.fullmatch(r"[\w$]+", part) else part)
    return parts


def spellings_of(name: str) -> list[list[str]]:
    """For another database: as schema.table, and else as one name, whatever it holds."""
    with suppress(InputError):
        return [parts_of(name), parts_of(name, fold=True), [name]]
    return [[name]]


def existing_table(engine: Engine, name: str) -> tuple[list[str], dict[str, str]]:
    """The parts of the name of a table or view that can be read, and its columns.

    An exact match comes first.
    """
    exact, folded = parts_of(name), parts_of(name, fold=True)
    try:
        for parts in dict.fromkeys([tuple(exact), tuple(folded), *product(*zip(exact, folded, strict=True))]):
            if found := engine.find_table(list(parts)):
                return found, engine.columns(engine.dialect.quote(*found))
    except DatabaseError as error:
        raise InputError(f"The table {name} cannot be read: {error}") from None
    raise InputError(f"There is no table or view {name}. Check --db, and write the name as schema.table.")
