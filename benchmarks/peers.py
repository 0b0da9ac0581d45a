"""One peer in a process of its own: it reads a folder's split, and writes its answers and its times there."""

import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.measuring import peak_mb, read, seconds_of


class Surprise:
    def __init__(self, name: str, train: pd.DataFrame) -> None:
        import surprise

        item_based = {"name": "pearson_baseline", "user_based": False}
        self._model = {
            "user KNNWithZScore": lambda: surprise.KNNWithZScore(k=60, sim_options={"name": "cosine"}),
            "item KNNBaseline": lambda: surprise.KNNBaseline(k=40, sim_options=item_based),
            "SVD": lambda: surprise.SVD(random_state=0),
            "SVD++": lambda: surprise.SVDpp(random_state=0, cache_ratings=True),
        }[name]()
        reader = surprise.Reader(rating_scale=(train.rating.min(), train.rating.max()))
        self._model.fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())
        self._train = train

    def predict(self, test: pd.DataFrame) -> Any:
        return [self._model.predict(user, item).est for user, item in zip(test.user, test.item, strict=True)]

    def recommend(self, user: str) -> list[str]:
        unrated = sorted(set(self._train.item) - set(self._train.item[self._train.user == user]))
        return sorted(unrated, key=lambda item: -self._model.predict(user, item).est)[:10]


class LensKit:
    def __init__(self, name: str, train: pd.DataFrame) -> None:
        import lenskit.batch
        from lenskit.data import from_interactions_df
        from lenskit.knn import ItemKNNScorer

        self._lenskit = lenskit
        self._pipeline = lenskit.topn_pipeline(ItemKNNScorer(max_nbrs=40), predicts_ratings=True, n=10)
        numbered = train.astype({"user": int, "item": int}).rename(
            columns={"user": "user_id", "item": "item_id"}
        )
        self._pipeline.train(from_interactions_df(numbered))
        self._users, self._scale = numbered.user_id.unique(), (train.rating.min(), train.rating.max())

    def predict(self, test: pd.DataFrame) -> Any:
        # User by user: batch.predict in 2025.8 fails to gather results in which an item has no neighbours.
        predicted = pd.Series(0.0, index=test.index)
        for user, asked in test.groupby("user"):
            items = self._lenskit.data.ItemList(item_ids=asked.item.astype(int).to_numpy())
            predicted[asked.index] = self._lenskit.predict(self._pipeline, int(user), items).scores()
        return predicted.clip(*self._scale)

    def recommend(self, user: str) -> list[str]:
        return list(map(str, self._lenskit.recommend(self._pipeline, int(user), 10).ids()))

    def recommend_all(self) -> None:
        self._lenskit.batch.recommend(self._pipeline, self._users, 10, n_jobs=1)


def main(contender: str, folder: Path, started: float) -> None:
    library, name = contender.split(" ", 1)
    model = (Surprise if library == "Surprise" else LensKit)(name, read(folder, "train"))
    pd.DataFrame({"prediction": model.predict(read(folder, "test"))}).to_csv(folder / "predictions.csv")
    measured = {"seconds": time.time() - started, "peak_mb": peak_mb()}

    if (folder / "users.csv").exists():
        users = read(folder, "users").user
        lists = [(user, rank, item) for user in users for rank, item in enumerate(model.recommend(user), 1)]
        pd.DataFrame(lists, columns=["user_id", "rank", "item_id"]).to_csv(folder / "lists.csv")
        if isinstance(model, LensKit):
            measured["one_user_seconds"] = statistics.median(
                seconds_of(model.recommend, user) for user in users
            )
            measured["all_users_seconds"] = seconds_of(model.recommend_all)
    (folder / "peer.json").write_text(json.dumps(measured))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]))
