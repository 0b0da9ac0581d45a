"""What the driver fits for `next`: planted numbers come back, and on real logs they give good lists."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from benchmarks.event_tasks import grocer, ndcg, retail, yoochoose
from sqlrec.engines.dialects import DUCKDB
from sqlrec.estimators.likelihoods import Logistic, Softmax, logistic
from sqlrec.estimators.newton import maximise
from sqlrec.estimators.trees import Trees, rounded
from sqlrec.models.rankers.next.written_trees import tree_constants
from tests.helpers import grid, real

USERS, CANDIDATES, SHORTLISTED, STRIDE = 6000, 300, 10, 20
PLANTED, FREE = np.array([1.5, 0.7, -0.4]), np.full(3, -np.inf)


def sampled(signals, is_hit):
    """As in SQL: the first few and the hits are kept, and one of the rest stands for many."""
    is_chosen = is_hit | (np.arange(CANDIDATES) < SHORTLISTED)
    users, _ = kept = np.nonzero(
        is_chosen | (np.arange(CANDIDATES) % STRIDE == np.arange(USERS)[:, None] % STRIDE)
    )
    return signals[kept], users, is_hit[kept].astype(float), np.where(is_chosen[kept], 1.0, STRIDE)


def planted_signals(draw):
    signals = draw.normal(0, 0.4, (USERS, CANDIDATES, 3))
    signals[:, :SHORTLISTED, 0] += 2
    return signals


def test_the_sums_weights_are_recovered_from_a_sample_of_the_candidates():
    signals = planted_signals(draw := np.random.default_rng(0))
    taken = (signals @ PLANTED + draw.gumbel(size=signals.shape[:2])).argmax(1)
    likelihood = Softmax(*sampled(signals, np.eye(CANDIDATES, dtype=bool)[taken]))
    assert maximise(likelihood, np.zeros(3), FREE)[0] == pytest.approx(PLANTED, abs=0.07)


def test_so_are_the_calibrations():
    signals = planted_signals(draw := np.random.default_rng(0))
    signals[:, :, 2] = 12  # An intercept.
    design, _, is_hit, stands_for = sampled(
        signals, draw.random(signals.shape[:2]) < logistic(signals @ PLANTED)
    )
    assert maximise(Logistic(design, is_hit, stands_for), np.zeros(3), FREE)[0] == pytest.approx(
        PLANTED, abs=0.04
    )


@pytest.mark.parametrize("seed", range(5))
def test_bounds_are_kept_as_a_general_solver_keeps_them(seed):
    draw = np.random.default_rng(seed)
    design = draw.normal(size=(300, 8)) @ (np.eye(8) + draw.normal(0, 0.5, (8, 8)))
    likelihood = Logistic(
        design, 1.0 * (draw.random(300) < logistic(design @ draw.normal(0, 0.4, 8))), np.ones(300)
    )
    best = minimize(
        lambda w: w @ w / 2 - likelihood.at(w)[0], np.zeros(8), bounds=[(0, None)] * 8, tol=1e-13
    ).x
    assert (best == 0).any()
    assert maximise(likelihood, np.zeros(8), np.zeros(8))[0] == pytest.approx(best, abs=1e-4)


def test_the_written_trees_are_the_fitted_ones():
    """SQL compares signals that are not rounded, and many lie exactly where a tree splits."""
    draw, rows = np.random.default_rng(0), 20_000
    signals = pd.DataFrame(
        {"times": np.log(draw.integers(1, 9, rows)), "rare": 0.5 ** draw.integers(1, 30, rows)}
    )
    signals["item_days"] = draw.integers(400, size=rows) / 3
    odds = (signals.times > 1) * (signals.rare < 0.008) + 1.0 * (signals.item_days < 40)
    design = rounded(signals.to_numpy())
    trees = Trees(design, np.zeros(rows), np.arange(rows) // 20, draw.random(rows) < 0.05 + 0.2 * odds)
    written = tree_constants(trees.numbers(list(signals)))["trees"](DUCKDB)
    assert written.count("case when") == 30 * 7
    found = duckdb.connect().from_df(signals).select(f"{written} as correction").df().correction
    assert list(found) == pytest.approx(list(trees.corrections(design)), abs=1e-4)
    assert np.corrcoef(found, odds)[0, 1] > 0.8


REAL_LOGS = [("yoochoose", 0.42), ("online-retail", 0.12), ("complete-journey", 0.285)]


@grid(("log", "least"), REAL_LOGS, quick=REAL_LOGS[:1])
def test_next_keeps_its_accuracy_on_a_real_log(rec, log, least):
    """On the validation parts, so that no change is ever judged by the published test parts."""
    real(log)
    task = {
        "yoochoose": lambda: yoochoose(back=1),
        "online-retail": lambda: retail("new", back=1),
        "complete-journey": lambda: grocer("any", back=1),
    }[log]()
    rec.load_events(task.fitted)
    if task.items is not None:
        rec.load_items(task.items)
    rec.fit(" ".join(["next", *task.options]), store_top=0)
    if len(task.live):
        rec.load_events(task.live)
    lists = rec.recommend(users=task.truths[["user_id"]]).to_pandas()
    assert ndcg(lists, task.truths) > least
