"""The public views of what outlives a model: `fits` and `exposures`."""

from collections.abc import Mapping

from sqlrec.compiler import Scope
from sqlrec.engines import Engine
from sqlrec.messages import note
from sqlrec.schema.fit_log import FIT_LOG
from sqlrec.schema.public import create_view, public_select

EXPOSURES = "sqlrec_exposures"
# By view: its table, and the input as which its file reads that.
_SOURCES = {"fits": (FIT_LOG, "fit_log"), "exposures": (EXPOSURES, "recorded")}


def _is_ours(engine: Engine, name: str, present: Mapping[str, str]) -> bool:
    return present.get(name) == "view" and _SOURCES[name][0] in engine.view_text(name)


def show(engine: Engine, *names: str) -> None:
    """Make these views, or make them again."""
    present = engine.relations()
    for name in names:
        if name in present and not _is_ours(engine, name, present):
            note(
                f"{engine.schema}.{name} exists, and sqlrec did not create it, so the schema goes without "
                "ours."
            )
            continue
        table, read_as = _SOURCES[name]
        scope = Scope(engine.dialect).bind(**{read_as: engine.inside_views(table, changes=True)})
        create_view(engine, name, public_select(name, scope))


def relations(engine: Engine) -> list[str]:
    """The tables, and those of the views that are sqlrec's."""
    present = engine.relations()
    return [
        *(name for name in _SOURCES if _is_ours(engine, name, present)),
        *(table for table, _ in _SOURCES.values()),
    ]


def drop(engine: Engine) -> None:
    for name in relations(engine):
        engine.drop("view" if name in _SOURCES else "table", engine.qualified(name))
