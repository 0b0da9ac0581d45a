"""sqlrec, Surprise and LensKit side by side on one split."""

import statistics
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.measuring import errors, peer, print_table, read, seconds_of, sqlrec_command

PEERS = ("Surprise user KNNWithZScore", "Surprise item KNNBaseline", "LensKit item kNN")
METHODS = {
    "ebcr": "ebcr",
    "item knn": "knn --orientation item --normalise baseline --adjust shrink --k 40",
    "unified": "unified",
    "blend": "blend",
}
_LIKED = 4
# Surprise ranks by predicting item after item, which takes it about a second for each user.
_RANKED_USERS = 100


def run(sizes: Sizes, folder: Path) -> None:
    write_split(*next(ebcr_folds(sizes.ratings("ml-1m"))), folder)
    liked = read(folder, "test").query(f"rating >= {_LIKED}")
    known = liked.user[liked.user.isin(read(folder, "train").user)].drop_duplicates()
    users = known.sample(min(_RANKED_USERS, len(known)), random_state=0)
    users.to_csv(folder / "users.csv", index=False)
    liked = liked[liked.user.isin(users)]

    def row(name: str, seconds: float, peak_mb: float) -> dict[str, Any]:
        return {
            "": name,
            "seconds": seconds,
            "peak MB": peak_mb,
            **errors(folder),
            "nDCG@10": _ndcg(folder, liked),
        }

    rows, lists = [], []
    for name in PEERS:
        measured = peer(folder, name)
        rows.append(row(name, measured["seconds"], measured["peak_mb"]))
        if "one_user_seconds" in measured:
            lists.append(_lists_row(name, measured["one_user_seconds"], measured["all_users_seconds"]))

    loading = sqlrec_command(folder, "load", "train.csv")
    for name, method in METHODS.items():
        fitting = sqlrec_command(folder, "fit", "--method", *method.split())
        cost = fitting + sqlrec_command(
            folder, "predict", "--pairs", "test.csv", "--output", "predictions.csv"
        )
        sqlrec_command(folder, "recommend", *users, "--output", "lists.csv")
        rows.append(row(f"sqlrec {name}", cost.seconds, cost.peak_mb) | {"of which fit": fitting.seconds})
    print_table(
        "Fit, and predict the test pairs",
        [*rows, {"": "sqlrec load", "seconds": loading.seconds, "peak MB": loading.peak_mb}],
    )

    everyone = sqlrec_command(folder, "recommend", "--all", "--into", "main.everyone")
    lists.append(
        _lists_row("sqlrec blend, live", _median_query(folder, "recommendations", users), everyone.seconds)
    )
    sqlrec_command(folder, "fit", "--store-top", 10)
    lists.append(
        _lists_row("sqlrec blend, stored", _median_query(folder, "top_recommendations", users), None)
    )
    print_table("Top ten", lists)


def _lists_row(name: str, one_user: float, all_users: float | None) -> dict[str, Any]:
    return {"": name, "one user, ms": 1000 * one_user, "all users, s": all_users}


def _median_query(folder: Path, relation: str, users: pd.Series) -> float:
    """From a bare, warm client."""
    with duckdb.connect(folder / "benchmark.duckdb", read_only=True) as client:

        def ask(user: str) -> None:
            client.execute(
                f"select * from rec.{relation} where user_id = ? and rank <= 10", [user]
            ).fetchall()

        ask(users.iloc[0])
        return statistics.median(seconds_of(ask, user) for user in users)


def _ndcg(folder: Path, liked: pd.DataFrame) -> float:
    hits = read(folder, "lists").merge(liked, left_on=["user_id", "item_id"], right_on=["user", "item"])
    gain = (1 / np.log2(1 + hits["rank"])).groupby(hits.user).sum()
    ideal = liked.groupby("user").size().map(lambda n: (1 / np.log2(2 + np.arange(min(n, 10)))).sum())
    return float((gain / ideal).fillna(0).mean())
