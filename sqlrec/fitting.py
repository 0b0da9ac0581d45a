"""The commands that change the model: fit, refresh, forget and drop. The caller holds the schema's lock."""

import time
from contextlib import suppress
from typing import Any

from sqlrec.engines import Engine
from sqlrec.errors import SqlrecError
from sqlrec.messages import note
from sqlrec.methods import Method
from sqlrec.methods.model import PER_USER_TABLES, Model, run_steps
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope, Subquery
from sqlrec.storage import models
from sqlrec.storage.linking import take_snapshot
from sqlrec.storage.public import DATA
from sqlrec.storage.source import count_ratings, drop_data, read_source


def fit(engine: Engine, method: Method) -> dict[str, Any]:
    """Build beside the live model, from one copy of the ratings; then switch the views."""
    started = time.monotonic()
    models.require_free_names(engine)
    source = read_source(engine)
    take_snapshot(engine, source)
    fit_id = models.next_fit_id(engine)
    prefix, data = models.prefix_of(fit_id), models.data_tables(engine)
    scope = Scope.common(engine.dialect).bind(**data)
    try:
        with engine.scratch_space(), engine.frugal(count_ratings(engine)):
            build = Build(engine, scope, method.values, prefix)
            models.record_fit(build, fit_id, method)
            training = build.scratch("current_ratings")
            build.bind(training=training)
            run_steps(build, method, source.scale)
            model = Model(engine, method, build.parameters, {**build.tables, **data, "ratings": training})
            build.store("top_lists", model.stored_lists(), indexes=["user_id"])
            models.record_estimates(build)
        engine.switch_views(
            lambda: models.create_model_views(engine, method, build.parameters, prefix, build.tables)
        )
    finally:
        with suppress(SqlrecError):  # Whatever stays is swept by the next command that writes.
            models.sweep(engine)
    if method.ranker == "auto" and model.scope().values["ranker"] == "prediction":
        note("Lists are sorted by predicted rating, which favours obscure items. --ranker ease does better.")
    return {
        "fit_id": fit_id,
        "method": method.name,
        **worth_showing(model),
        "seconds": time.monotonic() - started,
    }


def worth_showing(model: Model) -> dict[str, Any]:
    values = model.scope().values
    internal = ("_work", "_margin", "_regulariser", "levels", "step", "deviation")
    shown = {name: values[name] for name in model.parameters if not name.endswith(internal)}
    if "converged" in shown:
        shown["converged"] = bool(shown["converged"])
    return {"ranker": values["ranker"], **shown}


def refresh(engine: Engine) -> dict[str, Any]:
    model = models.require_model(engine)
    take_snapshot(engine, read_source(engine))
    count_ratings(engine)  # A source that is gone gets its own message.
    scope = model.scope().using("2_profiles/refresh")
    record = engine.scratch(scope.select("refreshed_record"))
    changed = engine.scratch(scope.select("changed_users"))
    engine.prepare_scratch(changed)
    users = engine.count(changed)
    patches = model.patches(changed) if users else {}
    with engine.transaction():
        for name, key in PER_USER_TABLES.items():
            if name in patches:
                engine.replace_rows(str(model.tables[name]), f"select * from {patches[name]}", (changed, key))
        engine.replace_rows(str(model.tables["fit_record"]), f"select * from {record}")
    return {"refreshed_users": users}


def forget(engine: Engine, requests: str) -> dict[str, Any]:
    model, source = models.find_model(engine), read_source(engine)
    ratings = engine.qualified("ratings")
    nobody = Subquery(f"select user_id, 0 as user_key from {ratings} where false")
    scope = Scope.common(engine.dialect).bind(ratings=ratings, requests=requests)
    user = engine.scratch(
        scope.bind(known_users=model.tables["user_profiles"] if model else nobody).select("forgotten")
    )
    if not engine.count(user):
        note("Nothing is stored of that user.")
        return {"ratings_removed": 0}

    places = [*PER_USER_TABLES.items(), ("user_links", "other"), ("user_panel", "subject")]
    # The profile goes last: without transactions, it is what lets a second try find the user's key.
    places.sort(key=lambda place: place[0] == "user_profiles")
    before = engine.count(ratings)
    with engine.transaction():
        if source.kind != "linked":
            engine.replace_rows(ratings, None, (user, "user_id"))
        for name, key in places:
            if model and name in model.tables:
                engine.replace_rows(str(model.tables[name]), None, (user, key))
    if source.kind != "loaded":
        note(f"Their ratings remain in {source.label()}. Delete them there, or they will keep coming back.")
    note(
        "Until the next fit, their ratings still count in fitted averages and item similarities. Tables made "
        "with --into, other schemas' models, backups and freed disk blocks are as they were."
    )
    return {"ratings_removed": before - engine.count(ratings)}


def drop(engine: Engine, everything: bool) -> None:
    with engine.transaction():
        models.drop_model_views(engine)
        if everything:
            for name in sorted(DATA, key=lambda name: name != "current_ratings"):
                drop_data(engine, name)
            for name in ("sqlrec_source", "sqlrec_migrations"):
                engine.drop("table", engine.qualified(name))
    models.sweep(engine)
