"""Peers that predict ratings."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd


class Surprise:
    def __init__(self, algorithm: str, train: pd.DataFrame, **settings: Any) -> None:
        import surprise

        reader = surprise.Reader(rating_scale=(train.rating.min(), train.rating.max()))
        self._model = getattr(surprise, algorithm)(**settings)
        self._model.fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())

    def predict(self, test: pd.DataFrame) -> Any:
        return [self._model.predict(user, item).est for user, item in zip(test.user, test.item, strict=True)]


class LensKit:
    def __init__(self, train: pd.DataFrame) -> None:
        import lenskit
        from lenskit.data import from_interactions_df
        from lenskit.knn import ItemKNNScorer

        self._lenskit, self._scale = lenskit, (train.rating.min(), train.rating.max())
        self._pipeline = lenskit.topn_pipeline(ItemKNNScorer(max_nbrs=40), predicts_ratings=True, n=10)
        numbered = train.astype({"user": int, "item": int}).rename(
            columns={"user": "user_id", "item": "item_id"}
        )
        self._pipeline.train(from_interactions_df(numbered))

    def predict(self, test: pd.DataFrame) -> Any:
        # User by user: batch.predict in 2025.8 fails to gather results in which an item has no neighbours.
        predicted = pd.Series(0.0, index=test.index)
        for user, asked in test.groupby("user"):
            items = self._lenskit.data.ItemList(item_ids=asked.item.astype(int).to_numpy())
            predicted[asked.index] = self._lenskit.predict(self._pipeline, int(user), items).scores()
        return predicted.clip(*self._scale)

    def recommend(self, user: str) -> Any:
        return self._lenskit.recommend(self._pipeline, int(user), 10).ids()


class NeuMF:
    """Cornac's, which is made for clicks. As in the EBCR paper it learns ratings here, scaled from 0 to 1.

    It stops once its error on a tenth of the training ratings has risen.
    """

    def __init__(self, train: pd.DataFrame) -> None:
        import cornac

        self._low, self._high, self._mean = train.rating.min(), train.rating.max(), train.rating.mean()
        validation = train.sample(frac=0.1, random_state=0)
        scaled = train.drop(validation.index).assign(
            rating=lambda rows: (rows.rating - self._low) / (self._high - self._low)
        )
        self._data = data = cornac.data.Dataset.from_uir(list(scaled.itertuples(index=False)), seed=0)
        batches = data.uir_iter
        data.uir_iter = lambda size, **_: batches(size, shuffle=True)
        stopping = {"min_delta": 0, "patience": 1}
        self._model = cornac.models.NeuMF(backend="pytorch", early_stopping=stopping, verbose=False, seed=0)
        self._model.monitor_value = lambda *_: -np.mean((self.predict(validation) - validation.rating) ** 2)
        self._model.fit(data)

    def predict(self, test: pd.DataFrame) -> Any:
        import torch

        keys = test.user.map(dict(self._data.uid_map)), test.item.map(dict(self._data.iid_map))
        with torch.no_grad():
            shares = self._model.model(*(torch.tensor(each.fillna(0).to_numpy(int)) for each in keys)).numpy()
        return np.where(
            keys[0].isna() | keys[1].isna(), self._mean, self._low + shares * (self._high - self._low)
        )


PREDICTORS: dict[str, Any] = {
    "Surprise user KNNWithZScore": partial(Surprise, "KNNWithZScore", k=60, sim_options={"name": "cosine"}),
    "Surprise item KNNBaseline": partial(
        Surprise, "KNNBaseline", sim_options={"name": "pearson_baseline", "user_based": False}
    ),
    "Surprise SVD": partial(Surprise, "SVD", random_state=0),
    "Surprise SVD++": partial(Surprise, "SVDpp", random_state=0, cache_ratings=True),
    "LensKit item kNN": LensKit,
    "Cornac NeuMF": NeuMF,
}
