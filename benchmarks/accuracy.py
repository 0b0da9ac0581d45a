"""The default, with its factors and without, against Surprise, on data sets of other scales and densities."""

from pathlib import Path
from typing import Any

import pandas as pd

import sqlrec
from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.event_tasks import ndcg
from benchmarks.measuring import errors, peer, print_table
from benchmarks.trials import on_ebcr_folds
from sqlrec.facts import Facts

_SETS = ("ml-100k", "ml-1m", "ml-latest-small", "movietweetings", "epinions", "book-crossing", "jester-1")


def run(sizes: Sizes, folder: Path) -> None:
    rows, intervals = [], []
    for name in sizes.pick(_SETS, _SETS[:1]):
        train, test = next(ebcr_folds(sizes.ratings(name)))
        write_split(train, test, folder)
        peer(folder, "Surprise SVD")
        row: dict[str, Any] = {"": name, "RMSE: Surprise SVD": errors(folder)["RMSE"]}
        liked = test[test.rating >= Facts(low=train.rating.min(), high=train.rating.max()).usual_liked]
        liked = liked.rename(columns={"user": "user_id", "item": "item_id"})
        with sqlrec.connect(folder / f"{name}.duckdb") as rec:
            rec.load(train)
            for method in ("blend --factors 0", "blend"):
                rec.fit(method)
                predicted = rec.predict(pairs=test).to_pandas()
                row[f"RMSE: {method}"] = ((predicted.prediction - test.rating.to_numpy()) ** 2).mean() ** 0.5
                lists = rec.recommend(users=liked[["user_id"]].drop_duplicates()).to_pandas()
                row[f"nDCG@10: {method}"] = ndcg(lists, liked)
        rows.append(row)
        intervals.append({"": name} | _coverage(predicted, train, test))
    print_table("First fold", rows)
    print_table("Test ratings inside the 80% interval, by thirds of their users' activity", intervals)

    found = on_ebcr_folds(sizes.ratings("ml-100k"), ("svd", "svd++", "blend"), sizes.pick(5, 1))
    print_table("ML-100K, five folds", [{"": method} | means for method, means in found.items()])


def _coverage(predicted: pd.DataFrame, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, str]:
    test = test.reset_index(drop=True)
    inside = test.rating.between(predicted.low, predicted.high)
    activity = test.user.map(train.user.value_counts()).fillna(0).rank(method="first")
    thirds = inside.groupby(pd.qcut(activity, 3, ["light", "middle", "heavy"]), observed=True).mean()
    return {name: f"{share:.1%}" for name, share in {"all": inside.mean(), **thirds}.items()}
