"""The commands that measure methods and campaigns. None touches the stored model."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sqlrec.campaigns.design import checked_name, require_campaign
from sqlrec.campaigns.effect import Effect
from sqlrec.campaigns.measuring import USUAL_HORIZON, Log
from sqlrec.commands.base import Commands, flat
from sqlrec.commands.session import write_file
from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.evaluation import comparison, splitter_for, tuning
from sqlrec.evaluation.splitter import Splitter
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import run_trials
from sqlrec.evaluation.workbench import workbench
from sqlrec.messages import inform, note
from sqlrec.models import Method, changed, method_written
from sqlrec.models.rankers import RANKERS
from sqlrec.models.ranking import seconds_in
from sqlrec.result import Result, from_dicts
from sqlrec.schema import fits
from sqlrec.schema.data import count_rows, logs_in_use
from sqlrec.settings import Option

# `compare` gives these to every method, since they also say what is to be foreseen.
SHARED_BY_RANKERS = ("offer", "horizon", "kinds", "goal")
# On more ratings than these, a bare `compare` takes a first look.
_FEW_RATINGS = 50_000
_FIRST_LOOK_USERS = 100


class Judging(Commands):
    def evaluate(self, method: str | None = None, **options: Any) -> Result:
        """Measure a method on held-out ratings or events.

        Takes the options of `fit`, and those of the split.
        """
        splitting, options = Splitting.apart_from(options)
        with self._trying() as engine:
            chosen = self._trial_method(method, options)
            splitter = self._splitter(engine, [chosen], splitting)
            chosen.note_idle_options(options, judging=True)
            outcomes = run_trials(splitter)
            _say_calibration(outcomes[0].calibration())
            return from_dicts([{"method": each.method.written(), **each.figures()} for each in outcomes])

    def compare(self, *methods: str, **options: Any) -> Result:
        """Measure methods such as "ebcr --k 40" on the same splits. Takes the options of the split."""
        splitting, shared = Splitting.apart_from(options)
        if others := [name for name in shared if name not in SHARED_BY_RANKERS]:
            raise SettingsError(
                f'Write {", ".join(others)} beside the method that takes it, as in "ebcr --k 40".'
            )
        only_repeats = [name for name, ranker in RANKERS.items() if ranker.offers_only_repeats]
        named = [
            method_written(text, shared | ({"offer": None} if text in only_repeats else {}))
            for text in flat(methods)
        ]
        with self._trying() as engine:
            if not named:
                by_events = "events" in logs_in_use(engine) and not splitting.of_ratings()
                usual = comparison.USUAL_RANKERS if by_events else comparison.USUAL_METHODS
                left_out = only_repeats if shared.get("offer") == "new" else []
                named = [method_written(text, shared) for text in usual if text not in left_out]
            splitter = self._splitter(engine, named, splitting)
            is_bare = splitter.predicts and not flat(methods) and splitting == Splitting()
            is_first_look = is_bare and count_rows(engine)["ratings"] > _FEW_RATINGS
            advice = " Fewer --folds, or -n 0, is quicker." * (splitter.predicts and not is_first_look)
            inform(f"Comparing {', '.join(fit.method.written() for fit in splitter.fits)}.{advice}")
            if is_first_look:
                splitter = replace(splitter, splitting=Splitting(ranked_users=_FIRST_LOOK_USERS))
                lists = f"{_FIRST_LOOK_USERS} users' lists"
                note(f"This is a first look, at one fold and {lists}. --folds 5 measures all.")
            for each in named if splitter.predicts else ():
                each.note_idle_options((), judging=True)
            return from_dicts(
                comparison.compared(run_trials(splitter, splitter.splits()[: 1 if is_first_look else None]))
            )

    def tune(self, method: str | None = None, *, metric: str | None = None, **options: Any) -> Result:
        """Search the options that are given as lists. The first row's `command` fits the winner."""
        splitting, options = Splitting.apart_from(options)
        # A tuple of columns is several caps, and no search.
        capping = ("at_most", "per") if isinstance(options.get("per"), tuple) else ()
        lists = {
            name: [value] if isinstance(value, Mapping) or name in capping else flat([value])
            for name, value in options.items()
        }
        grid = {name: values for name, values in lists.items() if len(values) > 1}
        fixed = {name: values[0] for name, values in lists.items() if name not in grid}
        metric = metric and Option(comparison.MEASURES).check("metric", metric)
        with self._trying() as engine:
            start = self._trial_method(method, fixed, keeps_lists=True)
            return from_dicts(tuning.tuned(self._splitter(engine, [start], splitting), grid, fixed, metric))

    def effect(self, name: str, *, horizon: str | timedelta = USUAL_HORIZON) -> Result:
        """What a campaign earned within the horizon. The result's `remark` says it in a sentence."""
        engine, seconds = self._engine, seconds_in(Option(str).check("horizon", horizon))
        with self._session.reading():
            campaign = require_campaign(engine, checked_name(name))
            effect = Effect.of(Log.of(engine, fits.find_model(engine)), campaign, [seconds])
        for warning in effect.warnings():
            note(warning)
        return effect.table()

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page on the data, the fit, its quality and some sample users."""
        from sqlrec.report import page_for

        write_file(path, self._session.ask(page_for))
        inform(f"Wrote {path}.")

    @contextmanager
    def _trying(self) -> Iterator[Engine]:
        with self._session.reading(), workbench(self._engine) as engine:
            yield engine

    def _trial_method(self, name: str | None, options: dict[str, Any], keeps_lists: bool = False) -> Method:
        method = self._method(name, options)
        if method.reads_events and not (keeps_lists and name is None) and "store_top" not in options:
            return changed(method, {"store_top": 0})
        return method

    def _splitter(self, engine: Engine, methods: Sequence[Method], splitting: Splitting) -> Splitter:
        """Tests on what users did next, or else on held-out ratings."""
        unfitted = [self._unfitted(engine, method).fit for method in methods]
        alone = [each.name for each in methods if not each.predicts]
        if alone and (ways := splitting.of_ratings()):
            raise SettingsError(
                f"{alone[0]} is tested by time, so it cannot take {ways[0]}. Use --last or --after."
            )
        on_events = any(each.ranker.of_events for each in methods) and "events" in logs_in_use(engine)
        by_time = alone or splitting.last or splitting.windows or (on_events and not splitting.of_ratings())
        return splitter_for(engine, unfitted, splitting, bool(by_time))


def _say_calibration(fifths: Result) -> None:
    if fifths:
        lines = (f"\n  mean score {row.mean_score:.4f}, share taken {row.share_taken:.4f}" for row in fifths)
        inform(f"The calibration, in each fifth of the listed items by their scores:{''.join(lines)}")
