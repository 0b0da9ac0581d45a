"""Where a schema's ratings come from, and changing what `ratings` and `items` are."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from sqlrec.engines import Engine
from sqlrec.messages import note
from sqlrec.pipeline.uploads import upload_rows
from sqlrec.storage import models
from sqlrec.storage.migrate import describe_data


@dataclass(frozen=True)
class RatingsSource:
    kind: str = "loaded"  # Or `linked`, or `snapshot`.
    scale: tuple[float, float] | None = None
    # By `ratings` and `items`: the parts of the linked table's name, and its column for each of ours.
    tables: dict[str, list[str]] | None = None
    columns: dict[str, dict[str, str]] | None = None
    # DuckDB files that a snapshot is taken from, by the name that they are attached under.
    files: dict[str, str] | None = None
    # The `fingerprint` of the demo's sample, if that is what was loaded first.
    sample: list[float] | None = None

    def links(self, name: str) -> bool:
        return name in (self.tables or {})

    def label(self, name: str = "ratings") -> str:
        return ".".join((self.tables or {})[name])


def read_source(engine: Engine) -> RatingsSource:
    rows = engine.fetch(f"select description from {engine.qualified('sqlrec_source')}")
    return RatingsSource(**json.loads(rows[0].description)) if rows else RatingsSource()


def write_source(engine: Engine, source: RatingsSource) -> None:
    described = upload_rows(engine, {"description": "varchar"}, [[json.dumps(asdict(source))]])
    engine.replace_rows(engine.qualified("sqlrec_source"), f"select * from {described}")


def id_types(engine: Engine) -> tuple[str, str]:
    columns = engine.columns(engine.qualified("ratings"))
    return columns["user_id"], columns["item_id"]


@contextmanager
def redefining(engine: Engine) -> Iterator[None]:
    """Take sqlrec's views off `ratings` and `items` while those are dropped and made anew.

    The model comes back with the views, unless the ids are now of another type.
    """
    model, types = models.find_model(engine), id_types(engine)
    with engine.transaction():
        models.drop_model_views(engine)
        engine.drop("view", engine.qualified("current_ratings"))
        yield
        describe_data(engine)
        if model and id_types(engine) == types:
            prefix = models.prefix_of(model.fit_id)
            models.create_model_views(engine, model.method, model.parameters, prefix, model.own_tables())
        elif model:
            note("The ids are now of another type, so the model was dropped. Run `sqlrec fit`.")


def drop_data(engine: Engine, name: str) -> None:
    engine.drop(engine.relations()[name], engine.qualified(name))


def retype_items(engine: Engine) -> None:
    """Give loaded items the ids' type in the ratings, so that the two join. Call it while `redefining`."""
    table, wanted = engine.qualified("items"), id_types(engine)[1]
    columns = engine.columns(table)
    if columns["item_id"] != wanted:
        others = ", ".join(engine.dialect.quote(name) for name in columns if name != "item_id")
        as_text = engine.dialect.translate("cast(item_id as string)")
        kept = engine.scratch(f"select cast({as_text} as {wanted}) as item_id, {others} from {table}")
        engine.drop("table", table)
        engine.create_table(table, f"select * from {kept}")
