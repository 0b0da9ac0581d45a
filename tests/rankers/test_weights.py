"""The weights that `next` fits: planted ones come back, and on real logs they give good lists."""

import numpy as np
import pytest

from benchmarks.event_tasks import ndcg, retail, yoochoose
from sqlrec.estimators.softmax import fit_signals
from tests.helpers import grid, real

USERS, ITEMS, LINKED, STRIDE = 6000, 600, 8, 20
PLANTED = {"near_all_weight": 1.5, "popular_weight": 0.7}


def planted_sample():
    """Each user takes one item by the softmax. As in SQL, a sampled item stands for those around it."""
    draw = np.random.default_rng(0)
    popularity, near = draw.lognormal(1, 0.8, ITEMS), np.zeros((USERS, ITEMS))
    for row in near:
        row[draw.choice(ITEMS, LINKED, replace=False)] = draw.lognormal(0, 1, LINKED)
    scores = PLANTED["near_all_weight"] * np.log1p(near) + PLANTED["popular_weight"] * np.log1p(popularity)
    is_hit = np.eye(ITEMS, dtype=bool)[(scores + draw.gumbel(size=scores.shape)).argmax(1)]
    is_chosen = is_hit | (near > 0)
    is_drawn = np.arange(ITEMS) % STRIDE == np.arange(USERS)[:, None] % STRIDE
    users, items = kept = np.nonzero(is_chosen | is_drawn)
    return {
        "target": users,
        "item_key": items,
        "is_hit": is_hit[kept].astype(int),
        "stands_for": np.where(is_chosen[kept], 1, STRIDE),
        "n": popularity[items],
        "signal_key": (near[kept] > 0).astype(int),
        "of_all": near[kept],
    }


def test_planted_weights_are_recovered_from_a_sample_of_the_items():
    fitted = fit_signals(planted_sample(), ["near"], ["all"], {"popular": "n"}, dict.fromkeys(PLANTED, 0.1))
    assert fitted.converged
    assert fitted.values == pytest.approx(PLANTED | {"near_all_scale": 1}, abs=0.07)


@grid(("log", "least"), [("yoochoose", 0.41), ("online-retail", 0.10)], quick=[("yoochoose", 0.41)])
def test_next_keeps_its_accuracy_on_a_real_log(rec, log, least):
    """On the validation parts, so that no change is ever judged by the published test parts."""
    real(log)
    task = yoochoose(back=1) if log == "yoochoose" else retail("new", back=1)
    rec.load_events(task.fitted)
    if task.items:
        rec.load_items(task.items)
    rec.fit(" ".join(["next", *task.options]), store_top=0)
    if len(task.live):
        rec.load_events(task.live)
    lists = rec.recommend(users=task.truths[["user_id"]]).to_pandas()
    assert ndcg(lists, task.truths) > least
