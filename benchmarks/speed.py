"""sqlrec and its peers side by side on one split, each from the file to the answers."""

from pathlib import Path
from typing import Any

from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.event_tasks import ndcg
from benchmarks.measuring import Cost, errors, peer, print_table, read, sqlrec_command

PEERS = (
    "Surprise user KNNWithZScore",
    "Surprise item KNNBaseline",
    "Surprise SVD",
    "Surprise SVD++",
    "LensKit item kNN",
)
RANKING_PEERS = ("LensKit implicit item kNN", "implicit ALS")
METHODS = (
    "ebcr",
    "knn --orientation item --normalise baseline --adjust shrink --k 40",
    "unified",
    "svd --factors 8 --passes 3",  # On validation ratings, the quickest that errs less than Surprise's SVD.
    "svd",
    "svd++",
    "blend",
)
_LIKED = 4


def run(sizes: Sizes, folder: Path) -> None:
    write_split(*next(ebcr_folds(sizes.ratings("ml-1m"))), folder)
    liked = (
        read(folder, "test")
        .query(f"rating >= {_LIKED}")
        .rename(columns={"user": "user_id", "item": "item_id"})
    )

    rows = []
    for name in PEERS:
        measured = peer(folder, name)
        rows.append(_row(name, Cost(measured["seconds"], measured["peak_mb"])) | errors(folder))
    loading = sqlrec_command(folder, "load", "train.csv")
    for method in METHODS:
        fitting = sqlrec_command(folder, "fit", "--method", *method.split())
        predicting = sqlrec_command(folder, "predict", "--pairs", "test.csv", "--output", "predictions.csv")
        row = _row(f"sqlrec {method}", loading + fitting + predicting)
        rows.append(row | errors(folder) | {"of which fit": fitting.seconds})
    print_table("From the file to the test pairs' predictions", [*rows, _row("sqlrec load", loading)])

    listing = sqlrec_command(folder, "recommend", "--all", "--output", "lists.csv")
    rows = [
        _row("sqlrec blend", loading + fitting + listing) | {"nDCG@10": ndcg(read(folder, "lists"), liked)}
    ]
    for name in RANKING_PEERS:
        measured = peer(folder, name)
        cost = Cost(measured["seconds"], measured["peak_mb"])
        rows.append(_row(name, cost) | {"nDCG@10": ndcg(read(folder, "lists"), liked)})
    print_table("From the file to every user's top ten", rows)


def _row(name: str, cost: Cost) -> dict[str, Any]:
    return {"": name, "seconds": cost.seconds, "peak MB": cost.peak_mb}
