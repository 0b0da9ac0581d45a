"""Many settings on the same splits, sharing each fit as `tune` does."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import pandas as pd

import sqlrec
from benchmarks.data import ebcr_folds
from sqlrec.engines import open_engine
from sqlrec.evaluation import splitter_for
from sqlrec.evaluation.splitting import Splitting
from sqlrec.evaluation.trials import run_trials
from sqlrec.models import method_written
from sqlrec.models.fit import Fit


def figures(ratings: pd.DataFrame, methods: Iterable[str], **split: Any) -> dict[str, list[dict[str, Any]]]:
    """Each method's errors: one set, or under Given-N one for each N."""
    methods, splitting = list(dict.fromkeys(methods)), Splitting(n=0, **split)
    engine = open_engine(":memory:", "rec", False, {})
    with sqlrec.Recommender(engine, read_only=False) as rec:
        rec.load(ratings)
        fits = [Fit(method_written(method)) for method in methods]
        outcomes = run_trials(splitter_for(engine, fits, splitting, by_time=False), share=True)
        return {
            method: [outcome.figures() for outcome in outcomes[place :: len(methods)]]
            for place, method in enumerate(methods)
        }


def on_ebcr_folds(
    ratings: pd.DataFrame, methods: Sequence[str], folds: int, test_users: int | None = None
) -> dict[str, dict[str, float]]:
    """Mean MAE and RMSE over the first `folds` of the five, perhaps for a seeded sample of the test users."""
    each = []
    for train, test in list(ebcr_folds(ratings))[:folds]:
        if test_users:
            test = test[
                test.user.isin(test.user.drop_duplicates().sample(frac=1, random_state=0).head(test_users))
            ]
        each.append(figures(pd.concat([train, test]), methods, test=test))
    return {
        method: {name.upper(): fmean(fold[method][0][name] for fold in each) for name in ("mae", "rmse")}
        for method in methods
    }
