"""`fit`, `refresh` and `rollback`: the commands that publish a model."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sqlrec.commands.base import Commands
from sqlrec.errors import SettingsError, SqlrecError, StateError
from sqlrec.facts import REPEATS_WORTH_OFFERING
from sqlrec.messages import inform, note
from sqlrec.models import Method, phases
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.models.patches import Patch, apply, cataloguing, ignoring, new_items, patched, refreshing
from sqlrec.models.ranking import RULES
from sqlrec.models.relisting import relisting
from sqlrec.result import Result, from_dicts
from sqlrec.schema import exclusions, fit_log, fits, forgotten, readings, rules
from sqlrec.schema.checks import Checks
from sqlrec.schema.data import count_rows
from sqlrec.schema.summary import note_unlisted_items, worth_showing
from sqlrec.settings import Option, flag
from sqlrec.sources.linking import follow_source

_KEEP = Option(int, at_least=0, at_most=1000)


class Fitting(Commands):
    def fit(
        self, method: str | None = None, *, keep: int | None = None, force: bool = False, **options: Any
    ) -> Result:
        """Fit a method, check it and publish it. With no method, the stored settings are the start."""
        keep = None if keep is None else _KEEP.check("keep", keep)
        with self._session.writing():
            started = time.monotonic()
            fits.require_free_names(self._engine)
            follow_source(self._engine)
            forgotten.purge(self._engine)
            model = self._unfitted(self._engine, chosen := self._method(method, options))
            _note_lost_rules(live := fits.find_model(self._engine), model.method)
            is_repeat = live and (live.method == model.method or not (method or options))
            exclusions.note_unmatched(self._engine, model.fit.schema.exclusions)
            if chosen.reads_events:
                readings.say_kinds(self._engine, model.fit)
            else:
                model = replace(model, fit=replace(model.fit, parameters={}))
            model = _published(model, Checks(live, not force) if live and is_repeat else None, keep)
            note_unlisted_items(self._engine)
        chosen.note_idle_options(options, model.fit.ranker)
        model.fit.ranker.note_rules(model.fit)
        if chosen.reads_events:
            _say_choices(model.fit)
        shown = {"fit_id": model.fit_id, "method": chosen.name, **worth_showing(model.fit)}
        # Columns are only ever appended.
        later: dict[str, Any] = {
            name: shown.pop(name) for name in ("factors", "factors_weight") if name in shown
        }
        last = {name: shown.pop(name) for name in ["held_out_rmse"] if name in shown}
        later |= model.fit.ranker.figures(model.fit)
        return from_dicts([shown | {"seconds": time.monotonic() - started} | later | last])

    def refresh(self, *, force: bool = False) -> Result:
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
            is_sound = Checks(model, not force).of_data({})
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
                apply(model, [*lists, *patches])
                if not is_sound:  # Later data is checked against what was forced through.
                    apply(model, [Patch("data_sizes", now.scope().unbind("data_sizes").select("data_sizes"))])
                    fit_log.add(engine, model.scope())
                engine.replace_rows(str(model.tables["fit_record"]), f"select * from {record}")
        return from_dicts([{"refreshed_users": users}])

    def rollback(self, fit_id: int | None = None) -> Result:
        """Publish a kept fit again: by default, the one that the live fit replaced."""
        if fit_id is not None and not str(fit_id).isdecimal():
            raise SettingsError(f"A fit's id is a whole number, as in the relation `fits`; not {fit_id!r}.")
        engine, wanted = self._engine, None if fit_id is None else int(fit_id)
        with self._session.writing():
            live = fits.require_model(engine)
            model = live if wanted == live.fit_id else _kept_fit(live, wanted)
            if model is not live:
                fits.require_free_names(engine)
                rules.check_rules(model)
                fits.publish(model)
        if model is live:
            note(f"Fit {wanted} is live already, so nothing was changed.")
        else:
            note(
                "The stored lists are as that fit last had them, and the data is not rolled back. Once the "
                "data is right, run `sqlrec refresh`."
            )
        shown = {name: model.record[name] for name in ("fit_id", "method", "fitted_at")}
        return from_dicts([shown | {"replaced_fit_id": live.fit_id}])


def _kept_fit(live: fits.StoredModel, wanted: int | None) -> fits.StoredModel:
    engine, kept = live.engine, fits.earlier_ids(live.engine)
    wanted = fit_log.replaced_id(engine) if wanted is None else wanted
    if wanted in kept:
        return fits.require_fit(engine, wanted)
    if wanted is None:
        cause = f"There is no earlier fit to go back to from fit {live.fit_id}."
    elif any(entry.fit_id == wanted for entry in fit_log.entries(engine)):
        cause = f"Fit {wanted} is no longer kept. `sqlrec fit --keep N` keeps more from now on."
    else:
        cause = f"There is no fit {wanted}."
    others = f"The kept fits are: {', '.join(map(str, kept))}." if kept else "No other fit is kept."
    raise StateError(f"{cause} Nothing was changed.\n{others}")


def _published(model: Model, checks: Checks | None, keep: int | None) -> fits.StoredModel:
    """Build beside the live model, from one copy of the data; then switch the views."""
    engine, fit_id = model.engine, fits.next_fit_id(model.engine)
    try:
        with engine.sized_for(_as_ratings(count_rows(engine))), engine.scratch_space():
            build = model.build(fits.prefix_of(fit_id)).run([fits.recording(fit_id, model.method)])
            model = model.fitted(build, checks.between_phases(build) if checks else phases.OF_A_FIT)
            build.run(fits.recording_numbers(build.history))
        if earlier := fits.find_model(engine):
            engine.copy_grants(str(earlier.tables["fit_record"]), list(map(str, build.tables.values())))
        stored = replace(fits.require_fit(engine, fit_id), fit=model.fit)
        fits.publish(stored, keep)
        return stored
    finally:
        with suppress(SqlrecError):  # Whatever stays is swept by the next command that writes.
            fits.sweep(engine)


def _as_ratings(rows: dict[str, int]) -> int:
    """An event is wider than a rating, and a fit holds each cut of the log beside the whole."""
    return rows["ratings"] + 3 * rows.get("events", 0)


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
