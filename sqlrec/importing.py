"""`load` and `load-items`: everything is read and checked first, and then stored as one change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlrec import sample
from sqlrec.engines import Engine
from sqlrec.errors import InputError
from sqlrec.ingest.columns import Given
from sqlrec.ingest.items import read_items
from sqlrec.ingest.ratings import Form, read_ratings
from sqlrec.ingest.reader import Reader
from sqlrec.messages import counted, inform, note
from sqlrec.storage import loading
from sqlrec.storage.source import id_types, read_source
from sqlrec.storage.summary import rating_counts


@contextmanager
def _nothing_loaded() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        cause, line_break, advice = str(error).partition("\n")
        raise InputError(f"{cause} Nothing was loaded.{line_break}{advice}") from None


def load_ratings(
    engine: Engine, reader: Reader, sources: Sequence[Any], form: Form, discard: bool
) -> dict[str, Any]:
    """Without `discard`, the stored scale and id type hold for the new ratings too."""
    source = read_source(engine)
    loading.require_loadable(engine, source, "ratings")
    scale = form.scale or (None if discard else source.scale)
    id_type = form.id_type or loading.stored_id_type(engine)
    with _nothing_loaded():
        read = read_ratings(reader, sources, replace(form, scale=scale, id_type=id_type))
    with engine.transaction():
        sample.make_way(engine, read.rows)
        replaced = loading.store_ratings(engine, read.rows, id_type, scale, discard)
    if read.repeated:
        note(f"{counted(read.repeated, 'row')} rated a pair again; --duplicates {form.duplicates} decided.")
    counts = rating_counts(engine)
    first_user = read.rows.limit(1).fetchall()[0][0]
    if id_type == "text" and not form.id_type and counts["ratings"] == read.pairs and first_user.isdecimal():
        inform(f"Ids are kept as text, so in SQL write '{first_user}'. --id-type integer stores numbers.")
    return {
        "added": read.pairs - replaced,
        "replaced": replaced,
        "skipped": read.skipped,
        "repeated": read.repeated,
        **{name: counts[name] for name in ("ratings", "users", "items", "lowest", "highest")},
    }


def load_items(engine: Engine, reader: Reader, source: Any, given: Given) -> dict[str, Any]:
    loading.require_loadable(engine, read_source(engine), "items")
    with _nothing_loaded():
        rows = read_items(reader, source, given, "int" in id_types(engine)[1])
    with engine.transaction():
        sample.make_way(engine, rows)
        loading.store_items(engine, rows)
    return {"loaded": len(rows), "items": engine.count(engine.qualified("items"))}
