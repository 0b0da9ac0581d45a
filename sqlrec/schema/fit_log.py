"""The log of fits: which one is live, which came before it, and which keep their tables."""

from datetime import datetime

from sqlrec.compiler import Scope
from sqlrec.engines import Engine, Writer
from sqlrec.result import Row

FIT_LOG = "sqlrec_fit_log"
# For an export, which may run where no migration has.
SIZES = dict.fromkeys(("interactions", "users", "items"), "bigint")
SIZES |= {"latest_event": "timestamp", "recent_rows": "bigint", "recent_since": "timestamp"}
COLUMNS = {"entry": "bigint", "fit_id": "bigint", "method": "string", "settings": "string"}
COLUMNS |= {"fitted_at": "timestamp", **SIZES, "quality": "double", "earlier_kept": "int"}


def entries(engine: Engine) -> list[Row]:
    """Oldest first. One with no fit says that the model was dropped."""
    if FIT_LOG not in engine.relations():
        return []
    columns = "fit_id, fitted_at, earlier_kept"
    return list(engine.fetch(f"select {columns} from {engine.qualified(FIT_LOG)} order by entry"))


def add(writer: Writer, fit: Scope, keep: int | None = None) -> None:
    """Say that the fit whose tables are in this scope is live. On Spark, too, one row is one change."""
    log = writer.qualified(FIT_LOG)
    writer.insert(log, fit.with_values(earlier_kept=keep).select("new_entry", fit_log=log))


def add_drop(engine: Engine) -> None:
    log = engine.qualified(FIT_LOG)
    engine.insert(f"{log} (entry)", f"select coalesce(max(entry), 0) + 1 from {log}")


def ends_with(engine: Engine, fit_id: int, fitted_at: datetime) -> bool:
    return [entry[:2] for entry in entries(engine)[-1:]] == [(fit_id, fitted_at)]


def kept_ids(engine: Engine) -> list[int]:
    """The live fit, and then those that were live most lately. One that has lost its place never returns."""
    kept: list[int] = []
    for fit_id, _, earlier_kept in entries(engine):
        others = [each for each in kept if each != fit_id]
        kept = [] if fit_id is None else [fit_id, *others[:earlier_kept]]
    return kept


def replaced_id(engine: Engine) -> int | None:
    """The fit that the live one first took the place of. So going back skips a fit that was rolled back."""
    published = [entry[:2] for entry in entries(engine)]
    live = published[-1]
    earlier = (fit_id for fit_id, _ in reversed(published[: published.index(live)]) if fit_id != live[0])
    return next(earlier, None)
