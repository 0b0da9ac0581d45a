"""What is asked about, as a table in the database: ids from the caller, or pairs from a file or table."""

import numbers
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlrec.engines import Engine
from sqlrec.errors import InputError
from sqlrec.ingest.columns import BIGINT_ID, PAIRS
from sqlrec.pipeline.uploads import upload_rows
from sqlrec.storage.conversions import as_id
from sqlrec.storage.names import existing_table
from sqlrec.storage.source import id_types

_FILE_NAME = re.compile(r"/|\.(csv|tsv|txt|dat|gz|parquet|jsonl?|xlsx)$", re.IGNORECASE)


def id_text(given: Any) -> str:
    """Data frames turn whole numbers into floats, and 196.0 is still the user 196."""
    is_float = isinstance(given, numbers.Real) and not isinstance(given, numbers.Integral)
    return str(int(given) if is_float and given % 1 == 0 else given)


def _as_stored(ids: Sequence[Any], stored_type: str) -> tuple[str, list[Any]]:
    """The ids as integers where both they and the stored ones are, and otherwise as text."""
    texts = list(map(id_text, ids))
    for text in texts:
        if re.search("[\0\ud800-\udfff]", text):
            raise InputError(f"{text!a} is not text that a database can hold, so it is no id.")
    if "int" in stored_type and all(re.fullmatch(BIGINT_ID, text) for text in texts):
        return "bigint", list(map(int, texts))
    return "varchar", [text.lower() for text in texts] if stored_type == "uuid" else texts


def ids(engine: Engine, **columns: Sequence[Any]) -> str:
    """A table of `position` and these id columns. Those named `item...` hold items' ids."""
    user_type, item_type = id_types(engine)
    typed = {
        name: _as_stored(each, item_type if name.startswith("item") else user_type)
        for name, each in columns.items()
    }
    rows = zip(*(values for _, values in typed.values()), strict=True)
    kinds = {"position": "bigint"} | {name: kind for name, (kind, _) in typed.items()}
    return upload_rows(engine, kinds, [(position, *row) for position, row in enumerate(rows)])


def pairs(engine: Engine, source: Any, given: Mapping[str, str | None], encoding: str) -> str:
    """A table of `position`, `user_id` and `item_id`, from a table, a file, a frame or a list."""
    if isinstance(source, str) and source != "-" and not (Path(source).exists() or _FILE_NAME.search(source)):
        parts, columns = existing_table(engine, source)
        header, named = list(columns), engine.dialect.quote(*parts)
        names = {role: header[place] for role, place in PAIRS.in_header(header, given, source).items()}
        found = {role: as_id(engine, named, name, columns[name]) for role, name in names.items()}
        position = engine.dialect.translate("row_position()")
        listed = f"{position} as position, {found['user']} as user_id, {found['item']} as item_id"
        table = engine.scratch(f"select {listed} from {named}")
        engine.prepare_scratch(table)
        return table
    if isinstance(source, list | tuple):
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in source):
            raise InputError("A list of pairs must hold (user, item) tuples.")
        return ids(engine, user_id=[pair[0] for pair in source], item_id=[pair[1] for pair in source])

    from sqlrec.ingest.reader import Reader

    with Reader(encoding=encoding) as reader:
        integers = ["int" in kind for kind in id_types(engine)]
        return engine.upload(
            reader.pairs(os.fspath(source) if isinstance(source, os.PathLike) else source, given, integers)
        )
