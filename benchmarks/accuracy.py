"""The default against Surprise, on data sets of other scales and densities."""

from pathlib import Path
from statistics import fmean

import pandas as pd

import sqlrec
from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.measuring import errors, peer, print_table

_SETS = ("ml-100k", "ml-1m", "ml-latest-small", "movietweetings", "epinions")
# KNNBaseline holds several dense matrices of items by items.
_MOST_ITEMS_FOR_KNN = 15_000


def run(sizes: Sizes, folder: Path) -> None:
    rows, intervals = [], []
    for name in sizes.pick(_SETS, _SETS[:1]):
        train, test = next(ebcr_folds(sizes.ratings(name)))
        write_split(train, test, folder)
        with sqlrec.connect(folder / f"{name}.duckdb") as rec:
            rec.load(train)
            lists = rec.evaluate(test=test, ranked_users=500 if name == "epinions" else None)[0]
            rec.fit()
            intervals.append({"": name} | _coverage(rec.predict(pairs=test).to_pandas(), train, test))
        row = {"": name, "blend": lists.rmse}
        for rival in ["SVD", "item KNNBaseline"][: 1 + (train.item.nunique() < _MOST_ITEMS_FOR_KNN)]:
            peer(folder, f"Surprise {rival}")
            row[f"Surprise {rival}"] = errors(folder)["RMSE"]
        rows.append(row | {"blend's nDCG@10": lists.ndcg, "popularity's": lists.popular_ndcg})
    print_table("RMSE and nDCG, first fold", rows)
    print_table("Test ratings inside the 80% interval, by thirds of their users' activity", intervals)

    movielens = sizes.ratings("ml-100k")
    with sqlrec.connect(":memory:") as rec:
        rec.load(movielens)
        folds = [rec.evaluate(test=test, n=0)[0] for _, test in ebcr_folds(movielens)]
    means = {name.upper(): fmean(fold[name] for fold in folds) for name in ("mae", "rmse")}
    print_table("ML-100K, five folds", [{"": "blend"} | means])


def _coverage(predicted: pd.DataFrame, train: pd.DataFrame, test: pd.DataFrame) -> dict[str, str]:
    test = test.reset_index(drop=True)
    inside = test.rating.between(predicted.low, predicted.high)
    activity = test.user.map(train.user.value_counts()).fillna(0).rank(method="first")
    thirds = inside.groupby(pd.qcut(activity, 3, ["light", "middle", "heavy"]), observed=True).mean()
    return {name: f"{share:.1%}" for name, share in {"all": inside.mean(), **thirds}.items()}
