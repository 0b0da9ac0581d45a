"""The commands that measure methods. None touches the stored model."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlrec.commands.base import Commands, flat
from sqlrec.commands.session import write_file
from sqlrec.compiler import Scope
from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.evaluation import by_time, comparison, tuning
from sqlrec.evaluation.splits import splits_of
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import Outcome, run_trials
from sqlrec.evaluation.workbench import workbench
from sqlrec.messages import inform, note
from sqlrec.models import Method, changed, method_written
from sqlrec.result import Result, from_dicts
from sqlrec.schema import fits
from sqlrec.schema.data import count_rows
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
            chosen = self._trial_method(engine, method, options)
            chosen.note_idle_options(options, judging=True)
            outcomes = (
                _by_time(engine, [chosen], splitting)
                if _needs_time(engine, [chosen], splitting)
                else _on_ratings(engine, [chosen], splitting)
            )
            return from_dicts([{"method": chosen.written(), **each.figures(engine)} for each in outcomes])

    def compare(self, *methods: str, **options: Any) -> Result:
        """Measure methods such as "ebcr --k 40" on the same splits. Takes the options of the split."""
        splitting, shared = Splitting.apart_from(options)
        if others := [name for name in shared if name not in SHARED_BY_RANKERS]:
            raise SettingsError(
                f'Write {", ".join(others)} beside the method that takes it, as in "ebcr --k 40".'
            )
        named = [
            method_written(text, shared if text != "again" else {**shared, "offer": None})
            for text in flat(methods)
        ]
        with self._trying() as engine:
            if not named:
                by_events = count_rows(engine, "limit 1")["events"] and not splitting.of_ratings()
                usual = comparison.USUAL_RANKERS if by_events else comparison.USUAL_METHODS
                named = [
                    method_written(text, shared)
                    for text in usual
                    if (text, shared.get("offer")) != ("again", "new")
                ]
            chosen = [self._checked(engine, each) for each in named]
            listed = ", ".join(each.written() for each in chosen)
            if _needs_time(engine, chosen, splitting):
                inform(f"Comparing {listed}.")
                return from_dicts(comparison.compared_by_time(engine, _by_time(engine, chosen, splitting)))
            is_first_look = (
                not flat(methods)
                and splitting == Splitting()
                and count_rows(engine)["ratings"] > _FEW_RATINGS
            )
            inform(f"Comparing {listed}." + " Fewer --folds, or -n 0, is quicker." * (not is_first_look))
            if is_first_look:
                splitting = Splitting(ranked_users=_FIRST_LOOK_USERS)
                note(
                    f"This is a first look, at one fold and {splitting.ranked_users} users' lists. "
                    "--folds 5 measures all."
                )
            for each in chosen:
                each.note_idle_options((), judging=True)
            return from_dicts(
                comparison.compared(engine, _on_ratings(engine, chosen, splitting, is_first_look))
            )

    def tune(self, method: str | None = None, *, metric: str | None = None, **options: Any) -> Result:
        """Search the options that are given as lists. The first row's `command` fits the winner."""
        splitting, options = Splitting.apart_from(options)
        lists = {
            name: [value] if isinstance(value, Mapping) else flat([value]) for name, value in options.items()
        }
        grid = {name: values for name, values in lists.items() if len(values) > 1}
        fixed = {name: values[0] for name, values in lists.items() if name not in grid}
        metric = metric and Option(comparison.MEASURES).check("metric", metric)
        with self._trying() as engine:
            start = self._trial_method(engine, method, fixed, keeps_lists=True)
            if not _needs_time(engine, [start], splitting):
                return from_dicts(
                    tuning.tuned(engine, _ratings(engine), start, grid, fixed, splitting, metric)
                )
            if metric not in (None, "ndcg"):
                raise SettingsError("Rankers are tuned by --metric ndcg.")
            return from_dicts(tuning.tuned_by_time(engine, start, grid, splitting))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page on the data, the fit, its quality and some sample users."""
        from sqlrec.report import page_for

        write_file(path, self._session.ask(page_for))
        inform(f"Wrote {path}.")

    @contextmanager
    def _trying(self) -> Iterator[Engine]:
        with self._session.reading(), workbench(self._engine) as engine:
            yield engine

    def _trial_method(
        self, engine: Engine, name: str | None, options: dict[str, Any], keeps_lists: bool = False
    ) -> Method:
        method = self._method(name, options)
        if method.reads_events and not (keeps_lists and name is None) and "store_top" not in options:
            method = changed(method, {"store_top": 0})
        return self._checked(engine, method)


def _needs_time(engine: Engine, methods: Sequence[Method], splitting: Splitting) -> bool:
    """Whether to test on what users did next, rather than on held-out ratings."""
    alone = [each.name for each in methods if not each.predicts]
    if alone and (ways := splitting.of_ratings()):
        raise SettingsError(
            f"{alone[0]} is tested by time, so it cannot take {ways[0]}. Use --last or --after."
        )
    on_events = any(each.by_events for each in methods) and count_rows(engine, "limit 1")["events"]
    return bool(alone or splitting.last or splitting.windows or (on_events and not splitting.of_ratings()))


def _by_time(engine: Engine, methods: Sequence[Method], splitting: Splitting) -> list[by_time.Outcome]:
    leader = next((each for each in methods if each.ranking.horizon), methods[0])
    return by_time.run_trials(
        engine, methods, by_time.cuts_of(engine, by_time.every_event(engine), leader, splitting), splitting.n
    )


def _on_ratings(
    engine: Engine, methods: Sequence[Method], splitting: Splitting, first_only: bool = False
) -> list[Outcome]:
    splits = splits_of(engine, _ratings(engine), splitting)
    return run_trials(engine, methods, splits[:1] if first_only else splits, splitting)


def _ratings(engine: Engine) -> str:
    """One consistent copy of the current ratings."""
    return engine.scratch(Scope(engine.dialect, fits.data_tables(engine)).select("current_ratings"))
