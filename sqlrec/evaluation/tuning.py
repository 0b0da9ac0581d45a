"""`tune`: chooses among settings on validation folds, and reports on ratings that the search never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.evaluation.comparison import MEASURES, loss
from sqlrec.evaluation.plan import Plan
from sqlrec.evaluation.splits import splits_of
from sqlrec.evaluation.trials import run_trials
from sqlrec.messages import counted, inform, note
from sqlrec.methods import FIT_COMMAND, Method, method_named


def candidates(start: Method, grid: Mapping[str, Sequence[Any]]) -> list[Method]:
    """The start, which is the one to beat, and then every combination."""
    settings = start.settings()
    combinations = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
    return list(dict.fromkeys([start, *(method_named(start.name, settings | each) for each in combinations)]))


def tuned(
    engine: Engine, ratings: str, methods: Sequence[Method], plan: Plan, measure: str
) -> list[dict[str, Any]]:
    """One row for each method, the winner first. Only it and the start meet the test ratings."""
    if measure == "ndcg" and not plan.n:
        raise SettingsError("--metric ndcg needs lists, so -n cannot be 0.")
    if plan.given is not None and len(plan.given_counts()) > 1:
        raise SettingsError("tune takes one count for --given.")
    held_back = splits_of(engine, ratings, replace(plan, repeats=1))[0]()
    validation = Plan(
        seed=plan.seed, given=plan.given, n=plan.n if measure == "ndcg" else 0, ranked_users=plan.ranked_users
    )
    # One split for each repeat: settings are told apart by their differences, which vary little.
    splits = [
        splits_of(engine, held_back.training, replace(validation, seed=seed), "validation")[0]
        for seed in plan.seeds()
    ]
    inform(f"Trying {counted(len(methods), 'setting')} on validation ratings")
    tried = run_trials(engine, methods, splits, validation, share=True)
    ranked = sorted(
        ((each.method, each.figures(engine)) for each in tried), key=lambda each: loss(each[1], measure)
    )
    if ranked[0][0] == methods[0]:
        note("Nothing that was tried beat the starting settings.")
    finalists = list(dict.fromkeys([ranked[0][0], methods[0]]))
    final = run_trials(engine, finalists, [lambda: held_back], plan, share=True)
    tested = {outcome.method: outcome.figures(engine) for outcome in final}
    return [
        {
            "command": FIT_COMMAND + method.written(),
            f"validation_{measure}": figures[measure],
            **{f"test_{name}": tested.get(method, {}).get(name) for name in MEASURES},
        }
        for method, figures in ranked
    ]
