"""How a schema stores its ids, and finding those that a caller names."""

import re
from collections.abc import Sequence

from sqlrec.compiler import macro
from sqlrec.engines import Engine, types
from sqlrec.errors import InputError
from sqlrec.facts import SIDES
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import DESCRIBED
from sqlrec.spellings import BIGINT_ID, FLOAT_ID, IdForm, id_text, other_spellings, without_decimals

_ASKED_IDS = 300
SAFE_DIGITS = {"smallint": 4, "int": 9, "integer": 9, "bigint": 18}
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def id_types(engine: Engine, name: str = "ratings") -> dict[str, str]:
    columns = engine.columns(engine.qualified(name))
    return {side: columns[f"{side}_id"] for side in SIDES}


def type_for_users(engine: Engine, logged: str) -> str:
    """A cast to varchar(n) would cut longer ids short, and one to DuckDB's enum would refuse new ones."""
    return engine.dialect.type("string") if types.is_text(logged) or logged.startswith("enum") else logged


def converted_id(engine: Engine, column: str, kind: str) -> str:
    """The id as one of that type, or NULL if it cannot be."""
    dialect = engine.dialect
    text = dialect.as_text(column)
    if not (types.is_number(kind) or kind == "uuid"):
        return f"cast({text} as {kind})"
    pattern = _UUID if kind == "uuid" else f"-?[0-9]{{1,{SAFE_DIGITS.get(kind, 18)}}}"
    fits = macro(dialect, "matches", f"lower({text})", dialect.literal(f"^{pattern}$"))
    return f"case when {fits} then cast({text} as {kind}) end"


def has_decimals(text: str) -> str:
    """A condition: whether the text is an id such as 17850.0."""
    return f"{text} like '_%.0' and translate({text}, '-0123456789', '') = '.'"


def stores_decimals(engine: Engine, side: str) -> bool:
    """Whether ids are stored as 17850.0, so that new ones must keep that form to meet them."""
    text = engine.dialect.as_text(f"{side}_id")
    return types.is_text(id_types(engine)[side]) and any(
        engine.has_rows(engine.qualified(name), has_decimals(text))
        for name in read_origin(engine).data()
        if DESCRIBED.get(name, side) == side
    )


def id_forms(engine: Engine) -> dict[str, IdForm]:
    kinds = id_types(engine)
    return {
        side: IdForm(types.is_integer(kind), stores_decimals(engine, side)) for side, kind in kinds.items()
    }


def as_stored(engine: Engine, side: str, given: Sequence[object], kind: str) -> list[str]:
    """The ids as text, spelled as a column of that kind would spell them."""
    texts = list(map(id_text, given))
    for text in texts:
        if re.search("[\0\ud800-\udfff]", text):
            raise InputError(f"{text!a} is not text that a database can hold, so it is no id.")
    if any(re.fullmatch(FLOAT_ID, text) for text in texts) and not stores_decimals(engine, side):
        texts = list(map(without_decimals, texts))
    if types.is_integer(kind):
        return [str(int(text)) if re.fullmatch(BIGINT_ID, text) else text for text in texts]
    return [text.lower() for text in texts] if kind == "uuid" else texts


def among(engine: Engine, side: str, given: Sequence[object]) -> str:
    """A condition: whether `user_id`, or `item_id`, is one of those that the caller named."""
    kind = id_types(engine)[side]
    return _is_among(engine, f"{side}_id", kind, as_stored(engine, side, given, kind))


def _is_among(engine: Engine, column: str, kind: str, texts: Sequence[str]) -> str:
    """A condition that leaves the column as it is wherever it can, so that its index serves."""
    literal = engine.dialect.literal
    if types.is_integer(kind) or types.is_decimal(kind):
        listed = [text for text in texts if re.fullmatch(r"0|-?[1-9][0-9]{0,36}", text)]
    elif kind == "uuid":
        listed = [literal(text) for text in texts if re.fullmatch(_UUID, text)]
    else:
        listed = list(map(literal, texts))
        column = column if types.is_text(kind) else engine.dialect.as_text(column)
    return f"{column} in ({', '.join(listed)})" if listed else "false"


def known_share(engine: Engine, tables: Sequence[str], side: str, ids: Sequence[str]) -> float:
    """The share of these ids that the first of the tables to have any holds."""
    theirs = among(engine, side, [each for each in ids[:_ASKED_IDS] if each.isprintable()])
    counts = (
        f"select count(distinct {side}_id) from {engine.qualified(name)} where {theirs}" for name in tables
    )
    return next(filter(None, (int(engine.value(count)) for count in counts)), 0) / len(ids[:_ASKED_IDS])


def spelling_hint(engine: Engine, side: str, unknown: str) -> str:
    """A sentence on the stored id that differs from this one only in its spelling, if there is one."""
    column = f"{side}_id"
    condition = _is_among(engine, column, id_types(engine)[side], other_spellings(unknown))
    for name in read_origin(engine).logs():
        for (found,) in engine.fetch(
            f"select {column} from {engine.qualified(name)} where {condition} limit 1"
        ):
            return f" Did you mean {str(found)!r}?"
    return ""
