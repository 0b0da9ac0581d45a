"""Where a schema's ratings come from, and changing what `ratings` and `items` are."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, StateError
from sqlrec.messages import note
from sqlrec.pipeline.scope import Scope
from sqlrec.pipeline.uploads import upload_rows
from sqlrec.storage import models
from sqlrec.storage.migrate import describe_data

TEXT_TYPE = re.compile(r"text|string|(var)?char")
_SAFE_DIGITS = {"smallint": 4, "int": 9, "integer": 9, "bigint": 18}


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


def count_ratings(engine: Engine) -> int:
    try:
        return engine.count(engine.qualified("ratings"))
    except DatabaseError as error:
        if (source := read_source(engine)).kind != "linked":
            raise
        raise StateError(
            f"The linked table {source.label()} cannot be read. If it was renamed or rebuilt, "
            f"run `sqlrec link` again; the model stays.\n{error}"
        ) from None


def id_types(engine: Engine) -> tuple[str, str]:
    columns = engine.columns(engine.qualified("ratings"))
    return columns["user_id"], columns["item_id"]


@contextmanager
def redefining(engine: Engine) -> Iterator[None]:
    """Take sqlrec's views off `ratings` and `items` while those are dropped and made anew.

    The model comes back with the views, unless the ids are now of another type.
    """
    model = models.find_model(engine)
    with engine.transaction():
        models.drop_model_views(engine)
        engine.drop("view", engine.qualified("current_ratings"))
        yield
        describe_data(engine)
        if model and id_types(engine) == _fitted_id_types(model):
            prefix = models.prefix_of(model.fit_id)
            models.create_model_views(engine, model.method, model.parameters, prefix, model.own_tables())
        elif model:
            note("The ids are now of another type, so the model was dropped. Run `sqlrec fit`.")


def _fitted_id_types(model: models.StoredModel) -> tuple[str, str]:
    users, items = (model.engine.columns(str(model.tables[f"{side}_profiles"])) for side in ("user", "item"))
    return users["user_id"], items["item_id"]


def drop_data(engine: Engine, name: str) -> None:
    # DROP ... CASCADE on a linked table takes our views with it.
    if kind := engine.relations().get(name):
        engine.drop(kind, engine.qualified(name))


def retype_items(engine: Engine) -> None:
    """Give loaded items the ids' type in the ratings, so that the two join. Call it while `redefining`."""
    table, wanted = engine.qualified("items"), id_types(engine)[1]
    columns, text = engine.columns(table), engine.dialect.translate("string")
    if TEXT_TYPE.match(wanted):
        wanted = text  # A cast to varchar(n) would cut longer ids short.
    elif columns["item_id"] != wanted:
        scope = Scope.common(engine.dialect).bind(items=table)
        scope = scope.with_values(kind=wanted, digits=_SAFE_DIGITS.get(wanted, 0))
        if unfit := engine.fetch(scope.select("unfit_item_ids"))[0].unfit:
            note(f"The items keep their ids as text, since {unfit:,} would not be distinct {wanted} values.")
            wanted = text
    if columns["item_id"] != wanted:
        others = ", ".join(engine.dialect.quote(name) for name in columns if name != "item_id")
        kept = engine.scratch(
            f"select cast(cast(item_id as {text}) as {wanted}) as item_id, {others} from {table}"
        )
        engine.drop("table", table)
        engine.create_table(table, f"select * from {kept}")
