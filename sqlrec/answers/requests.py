"""What is asked about, as a table in the database: ids from the caller, or pairs from a file or table."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlrec.compiler import macro
from sqlrec.engines import Engine, types
from sqlrec.engines.uploads import upload_rows
from sqlrec.errors import InputError
from sqlrec.ingest.roles import PAIRS, SEGMENT, Roles, in_header
from sqlrec.models.model import Model
from sqlrec.schema.ids import (
    among,
    as_stored,
    has_decimals,
    id_forms,
    id_types,
    spelling_hint,
    stores_decimals,
)
from sqlrec.schema.names import existing_table
from sqlrec.sources.conversions import as_id
from sqlrec.spellings import BIGINT_ID

_FILE_NAME = re.compile(r"/|\.(csv|tsv|txt|dat|gz|parquet|jsonl?|xlsx)$", re.IGNORECASE)


def ids(engine: Engine, **by_side: Sequence[Any]) -> str:
    """A table of `position` and each side's ids: integers where both they and the stored ones are."""
    stored, kinds = id_types(engine), {"position": "bigint"}
    columns = [as_stored(engine, side, given, stored[side]) for side, given in by_side.items()]
    for side, texts in zip(by_side, columns, strict=True):
        whole = types.is_integer(stored[side]) and all(re.fullmatch(BIGINT_ID, text) for text in texts)
        kinds[f"{side}_id"] = "bigint" if whole else "varchar"
    return upload_rows(
        engine, kinds, [(position, *row) for position, row in enumerate(zip(*columns, strict=True))]
    )


def pairs(
    engine: Engine, source: Any, given: Mapping[str, str | None], encoding: str, roles: Roles = PAIRS
) -> str:
    """A table of `position`, `user_id` and `item_id`, from a table, a file, a frame or a list."""
    if isinstance(source, str) and source != "-" and not (Path(source).exists() or _FILE_NAME.search(source)):
        return _from_table(engine, source, given, roles)
    if isinstance(source, list | tuple):
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in source):
            raise InputError("A list of pairs must hold (user, item) tuples.")
        return ids(engine, user=[pair[0] for pair in source], item=[pair[1] for pair in source])

    from sqlrec.ingest.pairs import read_pairs
    from sqlrec.ingest.reader import Reader

    with Reader(encoding=encoding) as reader:
        source = os.fspath(source) if isinstance(source, os.PathLike) else source
        return engine.upload(read_pairs(reader, source, given, id_forms(engine), roles))


def excluded(engine: Engine, given: Any) -> list[str]:
    """A table for each source of pairs. A list is one source if it holds tuples, and else several."""
    if given is None:
        return []
    are_several = isinstance(given, list | tuple) and not any(
        isinstance(each, list | tuple) for each in given
    )
    return [pairs(engine, source, {}, "utf-8") for source in (given if are_several else [given])]


def segment(engine: Engine, source: Any) -> str:
    """A table of `position` and `user_id`, with each user of a table, a file or a frame once."""
    listed = pairs(engine, source, {}, "utf-8", SEGMENT)
    return engine.prepared(
        f"select min(position) as position, user_id from {listed} where user_id is not null group by user_id"
    )


def named_users(engine: Engine, users: Sequence[Any]) -> str:
    return ids(engine, user=list(dict.fromkeys(as_stored(engine, "user", users, id_types(engine)["user"]))))


def _from_table(engine: Engine, name: str, given: Mapping[str, str | None], roles: Roles) -> str:
    parts, columns = existing_table(engine, name)
    header, named = list(columns), engine.dialect.quote(*parts)
    listed = [f"{macro(engine.dialect, 'row_position')} as position"]
    found = in_header(roles, header, given, name)
    for side in roles.required:
        kind = columns[header[found[side]]]
        value = as_id(engine, named, header[found[side]], kind)
        if types.is_text(kind) and not stores_decimals(engine, side):
            value = f"case when {has_decimals(value)} then replace({value}, '.0', '') else {value} end"
        listed.append(f"{value} as {side}_id")
    return engine.prepared(f"select {', '.join(listed)} from {named}")


def item_key(model: Model, item: Any) -> int:
    engine = model.engine
    for (key,) in engine.fetch(
        f"select item_key from {model.scope().read('catalogue')} where {among(engine, 'item', [item])}"
    ):
        return int(key)
    raise unknown_id(model, "item", item)


def unknown_id(model: Model, side: str, given: Any) -> InputError:
    engine, is_quick = model.engine, side == "user" or model.fit.ranker.of_events
    advice = f"If it is new, run `sqlrec {'refresh' if is_quick else 'fit'}`."
    if side == "item" and (
        titled := engine.fetch(model.scope().with_values(title=str(given)).select("titled_items"))
    ):
        advice = f"That is a title; give its id: {' or '.join(row.item_text for row in titled)}."
    return InputError(
        f"The model knows no {side} {str(given)!r}.{spelling_hint(engine, side, str(given))} {advice}"
    )
