"""`tune`: chooses among settings on validation splits, and reports on data that the search never saw."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product
from typing import Any

from sqlrec.errors import SettingsError
from sqlrec.evaluation.comparison import loss
from sqlrec.evaluation.splitter import Splits, Splitter
from sqlrec.evaluation.trials import run_trials
from sqlrec.messages import counted, inform, note
from sqlrec.models import FIT_COMMAND, Method, changed
from sqlrec.models.predictors.base import Grid


def tuned(
    splitter: Splitter, grid: Grid, fixed: Collection[str], measure: str | None
) -> list[dict[str, Any]]:
    """One row for each method, the winner first. Only it and the splitter's own meet the test part."""
    start, (measure, usual) = splitter.fits[0].method, splitter.search(measure)
    searched = grid or {name: values for name, values in usual.items() if name not in fixed}
    combinations = (dict(zip(searched, values, strict=True)) for values in product(*searched.values()))
    methods = list(dict.fromkeys([start, *(changed(start, each) for each in combinations)]))
    if splitter.predicts:
        min(methods, key=lambda each: len(each.idle_options())).note_idle_options(
            [*grid, *fixed], judging=True
        )
    if measure == "ndcg" and not splitter.splitting.n:
        raise SettingsError("--metric ndcg needs lists, so -n cannot be 0.")
    held_back = splitter.splits()[0]()
    rows = "ratings" if splitter.predicts else "events"
    inform(f"Trying {counted(len(methods), 'setting')} on validation {rows}")
    tried = _figures(*splitter.validation(held_back, measure), methods)
    ranked = sorted(tried, key=lambda method: loss(tried[method], measure))
    if ranked[0] == start:
        note("Nothing that was tried beat the starting settings.")
    tested = _figures(splitter, [lambda: held_back], dict.fromkeys([ranked[0], start]))
    return [
        {
            "command": FIT_COMMAND + method.written(),
            f"validation_{measure}": tried[method][measure],
            **{f"test_{name}": tested.get(method, {}).get(name) for name in splitter.measures},
        }
        for method in ranked
    ]


def _figures(splitter: Splitter, splits: Splits, methods: Iterable[Method]) -> dict[Method, dict[str, Any]]:
    fits = [replace(splitter.fits[0], method=method) for method in methods]
    outcomes = run_trials(replace(splitter, fits=fits), splits, share=splitter.predicts)
    return {each.method: each.figures() for each in outcomes if each.label == outcomes[0].label}
