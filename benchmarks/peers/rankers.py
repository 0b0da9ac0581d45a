"""Peers that rank. Each is fitted to `train`, and lists ten items given all that is `known` of a user."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

Lists = Iterator[tuple[str, Sequence[str]]]


def als(train: pd.DataFrame, known: pd.DataFrame) -> Lists:
    from implicit.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    users, items = pd.Index(known.user.unique()), pd.Index(known.item.unique())

    def matrix(rows: pd.DataFrame) -> Any:
        pairs = rows.drop_duplicates(["user", "item"])
        places = users.get_indexer(pairs.user), items.get_indexer(pairs.item)
        return csr_matrix((np.ones(len(pairs), np.float32), places), (len(users), len(items)))

    with threadpool_limits(1, "blas"):  # As its manual asks: it has threads of its own.
        model = AlternatingLeastSquares(random_state=0)
        model.fit(matrix(train), show_progress=False)
        is_newer = len(known) > len(train)
        best, _ = model.recommend(np.arange(len(users)), matrix(known), N=10, recalculate_user=is_newer)
    return zip(users, items.to_numpy()[best], strict=True)


def item_knn(train: pd.DataFrame, known: pd.DataFrame) -> Lists:
    import lenskit.batch
    from lenskit.data import from_interactions_df
    from lenskit.knn import ItemKNNScorer

    pairs = train[["user", "item"]].astype(int).set_axis(["user_id", "item_id"], axis=1)
    pipeline = lenskit.topn_pipeline(ItemKNNScorer(feedback="implicit"), n=10)
    pipeline.train(from_interactions_df(pairs))
    for key, items in lenskit.batch.recommend(pipeline, pairs.user_id.unique(), 10, n_jobs=1):
        yield str(key.user_id), list(map(str, items.ids()))


def sasrec(train: pd.DataFrame, known: pd.DataFrame, seconds: int) -> Lists:
    """Trained for so long. Vectors of 64 numbers are the usual size in papers, and train sooner."""
    import cornac
    from torch.optim.optimizer import register_optimizer_step_post_hook

    def stop_when_due(*_: object) -> None:
        if time.monotonic() > due:
            raise TimeoutError

    rows = train.sort_values("timestamp", kind="stable")
    sessions = list(zip(rows.user, rows.user, rows.item, range(len(rows)), strict=True))
    data = cornac.data.SequentialDataset.from_usit(sessions, seed=0)
    model = cornac.models.SASRec(embedding_dim=64, n_epochs=1000, seed=0)
    due = time.monotonic() + seconds
    with register_optimizer_step_post_hook(stop_when_due), suppress(TimeoutError):
        model.fit(data)
    items, keys = np.array(data.item_ids), dict(data.iid_map)
    for user, taken in known.sort_values("timestamp", kind="stable").groupby("user").item:
        history = [keys[item] for item in taken if item in keys]
        scores = np.array(model.score(0, history)[: len(items)])
        scores[history] = -np.inf
        best = np.argpartition(-scores, 10)[:10]
        yield str(user), items[best[np.argsort(-scores[best])]]


def tifu_knn(train: pd.DataFrame, known: pd.DataFrame) -> Lists:
    """It is made for baskets, so it alone lists repeats too. A basket is what a user took at one time."""
    import cornac

    rows = train.sort_values("timestamp", kind="stable").drop_duplicates(["user", "timestamp", "item"])
    baskets = rows.groupby(["user", "timestamp"], sort=False).ngroup()
    data = cornac.data.BasketDataset.from_ubi(list(zip(rows.user, baskets, rows.item, strict=True)))
    model = cornac.models.TIFUKNN().fit(data)
    items, keys = np.array(data.item_ids), dict(data.iid_map)
    known = known.assign(key=known.item.map(keys)).dropna(subset="key").astype({"key": int})
    for user, history in known.groupby(["user", "timestamp"]).key.agg(list).groupby("user"):
        yield str(user), items[np.argsort(-model.score(0, list(history)), kind="stable")[:10]]


RANKERS: dict[str, Any] = {
    "implicit ALS": als,
    "LensKit implicit item kNN": item_knn,
    "Cornac SASRec": sasrec,
    "Cornac TIFU-KNN": tifu_knn,
}
