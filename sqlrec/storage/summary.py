"""`info`: what a schema holds, and how far its model is behind."""

from typing import Any

from sqlrec.engines import Engine
from sqlrec.messages import counted, note
from sqlrec.pipeline.scope import Scope
from sqlrec.storage import models
from sqlrec.storage.migrate import stored_version
from sqlrec.storage.source import read_source


def rating_counts(engine: Engine) -> dict[str, Any]:
    scope = Scope.common(engine.dialect).bind(**models.data_tables(engine))
    return engine.fetch(scope.select("rating_counts")).to_dicts()[0]


def note_rows_left_out(counts: dict[str, Any]) -> None:
    if counts["unusable_rows"]:
        note(f"Left out {counted(counts['unusable_rows'], 'row')} with a NULL or a non-finite rating.")
    if counts["repeated_rows"]:
        note(
            f"Left out {counted(counts['repeated_rows'], 'row')} of repeated pairs; the latest rating counts."
        )


def summary(engine: Engine) -> dict[str, Any]:
    source, model = read_source(engine), models.find_model(engine)
    fitted = dict.fromkeys(
        ("method", "settings", "fitted_at", "refreshed_at", "changed_ratings", "changed_users")
    )
    if model:
        changes = engine.fetch(model.scope().select("change_counts")).to_dicts()[0]
        known = {
            **model.record,
            **changes,
            "settings": model.method.written().partition(" ")[2] or "defaults",
        }
        fitted = {name: known[name] for name in fitted}
    return {
        "engine": engine.dialect.name,
        "schema": engine.schema,
        "source": f"{source.kind}: {source.label()}" if source.tables else source.kind,
        **rating_counts(engine),
        "item_rows": engine.count(engine.qualified("items")),
        **fitted,
        "format_version": stored_version(engine),
    }
