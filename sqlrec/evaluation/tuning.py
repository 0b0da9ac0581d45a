"""`tune`: chooses among settings on validation folds, and reports on ratings that the search never saw."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.evaluation import by_time
from sqlrec.evaluation.comparison import MEASURES, loss
from sqlrec.evaluation.splits import splits_of, totals_of
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import run_trials
from sqlrec.messages import counted, inform, note
from sqlrec.models import FIT_COMMAND, Method, changed, profiles


def candidates(start: Method, grid: Mapping[str, Sequence[Any]]) -> list[Method]:
    """The start, which is the one to beat, and then every combination."""
    combinations = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return list(dict.fromkeys([start, *(changed(start, each) for each in combinations)]))


def tuned(
    engine: Engine,
    ratings: str,
    start: Method,
    grid: Mapping[str, Sequence[Any]],
    fixed: Collection[str],
    splitting: Splitting,
    measure: str | None,
) -> list[dict[str, Any]]:
    """One row for each method, the winner first. Only it and the start meet the test ratings."""
    values, usual = start.constants(profiles.totals(totals_of(engine, ratings), {})), start.predictor.grid
    if not values["deviation"] or (values["implicit"] and not measure):
        note("These ratings tell only who took what, so the search is by nDCG.")
        measure, usual = "ndcg", {"ranker": ("ease", "cooccurrence"), "min_overlap": (1, 2, 4)}
    measure = measure or "rmse"
    methods = candidates(start, grid or {name: each for name, each in usual.items() if name not in fixed})
    min(methods, key=lambda each: len(each.idle_options())).note_idle_options([*grid, *fixed], judging=True)
    if measure == "ndcg" and not splitting.n:
        raise SettingsError("--metric ndcg needs lists, so -n cannot be 0.")
    if splitting.given is not None and len(splitting.given_counts()) > 1:
        raise SettingsError("tune takes one count for --given.")
    held_back = splits_of(engine, ratings, replace(splitting, repeats=1))[0]()
    validation = Splitting(
        seed=splitting.seed,
        given=splitting.given,
        n=splitting.n if measure == "ndcg" else 0,
        ranked_users=splitting.ranked_users,
    )
    # One split for each repeat: settings are told apart by their differences, which vary little.
    splits = [
        splits_of(engine, held_back.training, replace(validation, seed=seed), "validation")[0]
        for seed in splitting.seeds()
    ]
    inform(f"Trying {counted(len(methods), 'setting')} on validation ratings")
    tried = run_trials(engine, methods, splits, validation, share=True)
    ranked = sorted(
        ((each.method, each.figures(engine)) for each in tried), key=lambda each: loss(each[1], measure)
    )
    if ranked[0][0] == methods[0]:
        note("Nothing that was tried beat the starting settings.")
    finalists = list(dict.fromkeys([ranked[0][0], methods[0]]))
    final = run_trials(engine, finalists, [lambda: held_back], splitting, share=True)
    tested = {outcome.method: outcome.figures(engine) for outcome in final}
    return [
        {
            "command": FIT_COMMAND + method.written(),
            f"validation_{measure}": figures[measure],
            **{f"test_{name}": tested.get(method, {}).get(name) for name in MEASURES},
        }
        for method, figures in ranked
    ]


def tuned_by_time(
    engine: Engine, start: Method, grid: Mapping[str, Sequence[Any]], splitting: Splitting
) -> list[dict[str, Any]]:
    """As `tuned`, for rankers. The search cuts the first cut's training part in the same way again."""
    methods = candidates(start, grid or {"ranker": ("next", "ease", "cooccurrence")})
    held_back = next(by_time.cuts_of(engine, by_time.every_event(engine), start, splitting))
    validation = Splitting(seed=splitting.seed + 1, n=splitting.n, last=splitting.last)
    inform(f"Trying {counted(len(methods), 'setting')} on validation events")

    def ndcg_of(methods: Sequence[Method], cuts: Iterator[by_time.Cut]) -> dict[Method, float]:
        outcomes = by_time.run_trials(engine, methods, cuts, splitting.n)
        return {
            each.method: each.figures(engine)["ndcg"] for each in outcomes if each.users == outcomes[0].users
        }

    tried = ndcg_of(methods, by_time.cuts_of(engine, held_back.training, start, validation))
    ranked = sorted(tried, key=lambda method: -(tried[method] or 0))
    if ranked[0] == start:
        note("Nothing that was tried beat the starting settings.")
    tested = ndcg_of(list(dict.fromkeys([ranked[0], start])), iter([held_back]))
    return [
        {
            "command": FIT_COMMAND + method.written(),
            "validation_ndcg": tried[method],
            "test_ndcg": tested.get(method),
        }
        for method in ranked
    ]
