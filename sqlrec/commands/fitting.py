"""`fit`, `refresh` and `forget`: the commands that change the model."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlrec.commands.base import Commands
from sqlrec.engines import Engine
from sqlrec.errors import InputError, SqlrecError
from sqlrec.facts import REPEATS_WORTH_OFFERING
from sqlrec.messages import inform, note
from sqlrec.models import Method, phases
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.models.patches import Patch, cataloguing, forgetting, ignoring, new_items, patched, refreshing
from sqlrec.models.ranking import RULES
from sqlrec.models.relisting import relisting
from sqlrec.result import Result, from_dicts
from sqlrec.schema import exclusions, fits, forgotten, readings, rules
from sqlrec.schema.data import count_rows, count_users
from sqlrec.schema.ids import among, spelling_hint
from sqlrec.schema.origin import FORGOTTEN, SUPERSEDED, read_origin
from sqlrec.schema.summary import note_unlisted_items, worth_showing
from sqlrec.settings import flag
from sqlrec.sources.linking import follow_source, renew_view


class Fitting(Commands):
    def fit(self, method: str | None = None, **options: Any) -> Result:
        """Fit a method and publish it. With no method, the stored settings are the start."""
        with self._session.writing():
            started = time.monotonic()
            fits.require_free_names(self._engine)
            follow_source(self._engine)
            forgotten.purge(self._engine)
            model = self._unfitted(self._engine, chosen := self._method(method, options))
            _note_lost_rules(fits.find_model(self._engine), model.method)
            exclusions.note_unmatched(self._engine, model.fit.schema.exclusions)
            if chosen.reads_events:
                readings.say_kinds(self._engine, model.fit)
            else:
                model = replace(model, fit=replace(model.fit, parameters={}))
            model = _published(model)
            note_unlisted_items(self._engine)
        chosen.note_idle_options(options, model.fit.ranker)
        model.fit.ranker.note_rules(model.fit)
        if chosen.reads_events:
            _say_choices(model.fit)
        shown = {"fit_id": model.fit_id, "method": chosen.name, **worth_showing(model.fit)}
        # Columns are only ever appended.
        later = {name: shown.pop(name) for name in ("factors", "factors_weight") if name in shown}
        return from_dicts(
            [
                shown
                | {"seconds": time.monotonic() - started}
                | later
                | dict(model.fit.ranker.figures(model.fit))
            ]
        )

    def refresh(self) -> Result:
        """Bring the users whose ratings changed up to date. Fitted parameters stay."""
        engine = self._engine
        with self._session.writing():
            model = fits.require_model(engine)
            follow_source(engine)
            count_rows(engine)  # A source that is gone gets its own message.
            forgotten.purge(engine)
            model = fits.require_fit(engine, model.fit_id)
            rules.check_rules(model)
            exclusions.note_unmatched(engine, model.fit.schema.exclusions)
            patches = ignoring(model)
            now = patched(model, patches)
            record = engine.scratch(now.scope().select("refreshed_model"))
            changed = engine.prepared(now.scope().select("changed_users"))
            users, new = engine.count(changed), new_items(now)
            patches += cataloguing(now, new) if new else []
            patches += refreshing(now, changed, phases.steps_of(model.fit)) if users else []
            # These are what the next refresh compares with: without transactions, they go last.
            patches.sort(key=lambda patch: patch.table in ("scores", "user_versions", "catalogue"))
            lists = relisting(model, changed, patches, new)
            with engine.transaction():
                _apply(model, [*lists, *patches])
                engine.replace_rows(str(model.tables["fit_record"]), f"select * from {record}")
        return from_dicts([{"refreshed_users": users}])

    def forget(self, user: Any) -> Result:
        """Remove a user from every relation that sqlrec owns."""
        engine = self._engine
        with self._session.writing():
            model, origin = fits.find_model(engine), read_origin(engine)
            named = _stored_user(engine, model, user)
            before = _counts_of_users_rows(engine)
            record = engine.scratch(fits.scope_of_data(engine).select("forgetting", requests=named))
            patches = forgetting(model, named) if model else []
            # The key goes last: without transactions, a second try needs it.
            patches.sort(key=lambda patch: patch.table == "user_keys")
            theirs = origin.of_users()
            data = [Patch(name, None, (named, "user_id")) for name in theirs]
            lists = _lists_without(model, named, [*data, *patches]) if model else []
            with engine.transaction():
                as_text = f"(select {engine.dialect.as_text('user_id')} as user_id from {named})"
                if engine.count(engine.qualified(SUPERSEDED)):
                    engine.replace_rows(engine.qualified(SUPERSEDED), None, (as_text, "user_id"))
                for table in filter(None, map(origin.holder, filter(before.get, theirs))):
                    engine.replace_rows(engine.qualified(table), None, (named, "user_id"))
                if model:
                    _apply(model, [*lists, *patches])
                engine.append_rows(engine.qualified(FORGOTTEN), f"select * from {record}")
                for name in filter(origin.is_view, theirs):
                    renew_view(engine, origin, name)
            after = _counts_of_users_rows(engine)
        for name in filter(origin.links, theirs):
            rows = "details" if name == "users" else name
            note(f"Their {rows} remain in {origin.label(name)}. sqlrec only leaves them out.")
        note(
            "What they did until now stays out of later loads and fits. Until the next fit, it still "
            "counts in fitted averages and item similarities. Tables made with --into, exported packages, "
            "other schemas' models, backups and freed disk blocks are as they were."
        )
        return from_dicts(
            [
                {
                    f"{name}_removed": before[name] - after[name]
                    for name in theirs
                    if name == "ratings" or before[name]
                }
            ]
        )


def _published(model: Model) -> fits.StoredModel:
    """Build beside the live model, from one copy of the data; then switch the views."""
    engine, fit_id = model.engine, fits.next_fit_id(model.engine)
    try:
        with engine.scratch_space(), engine.frugal(_as_ratings(count_rows(engine))):
            build = model.build(fits.prefix_of(fit_id)).run([fits.recording(fit_id, model.method)])
            model = model.fitted(build, phases.OF_A_FIT)
            build.run(fits.recording_numbers(build.history))
        if earlier := fits.find_model(engine):
            engine.copy_grants(str(earlier.tables["fit_record"]), list(map(str, build.tables.values())))
        stored = replace(fits.require_fit(engine, fit_id), fit=model.fit)
        fits.publish(stored)
        return stored
    finally:
        with suppress(SqlrecError):  # Whatever stays is swept by the next command that writes.
            fits.sweep(engine)


def _as_ratings(rows: dict[str, int]) -> int:
    """An event is wider than a rating, and a fit holds each cut of the log beside the whole."""
    return rows["ratings"] + 3 * rows.get("events", 0)


def _apply(model: Model, patches: list[Patch]) -> None:
    for patch in patches:
        model.engine.replace_rows(str(model.tables[patch.table]), patch.rows, patch.matching)


def _counts_of_users_rows(engine: Engine) -> dict[str, int]:
    return count_rows(engine) | {"users": count_users(engine)}


def _lists_without(model: Model, user: str, patches: list[Patch]) -> list[Patch]:
    """A user is forgotten even where a broken rule stops the others' lists from being made again."""
    try:
        rules.check_rules(model)
    except SqlrecError as error:
        note(f"Other users' stored lists stay as they were. {error}")
        return []
    return relisting(model, user, patches)


def _stored_user(engine: Engine, model: Model | None, user: Any) -> str:
    """A table of the user's id and key, wherever either is stored."""
    theirs = among(engine, "user", [user])
    logs = map(engine.qualified, read_origin(engine).of_users())
    places = [f"select user_id, cast(null as int) as user_key from {log} where {theirs}" for log in logs]
    if model and "user_versions" in model.tables:
        places.append(f"select user_id, null from {model.tables['user_versions']} where {theirs}")
    if model:
        places.append(f"select user_id, user_key from {model.tables['user_keys']} where {theirs}")
    named = engine.scratch(
        f"select user_id, max(user_key) as user_key from ({' union all '.join(places)}) as found group "
        f"by user_id"
    )
    if not engine.count(named):
        hint = spelling_hint(engine, "user", str(user))
        raise InputError(f"Nothing is stored of the user {str(user)!r}, so nobody was forgotten.{hint}")
    return named


def _note_lost_rules(live: Model | None, chosen: Method) -> None:
    for name in RULES:
        if live and (rule := getattr(live.method.ranking, name)) not in (None, getattr(chosen.ranking, name)):
            written = " ".join((", ".join(map(str, rule)) if isinstance(rule, tuple) else str(rule)).split())
            note(f"This fit drops or replaces the stored rule {flag(name)} {written!r}.")


def _say_choices(fit: Fit) -> None:
    share, offers_repeats = fit.facts.repeat_share, fit.offer == "any"
    repeats, why = f"{share:.0%} of the goal events repeat an item", ""
    if not fit.method.ranking.offer and not fit.ranker.offers_only_repeats:
        is_borne_out = offers_repeats == (share >= REPEATS_WORTH_OFFERING)
        why = f", since {repeats}" if is_borne_out else f", as in earlier fits, though {repeats}"
    inform(f"Ranking by {fit.ranker.name}. Lists {fit.offered.in_words} (--offer {fit.offer}){why}.")
