"""One peer in a process of its own: from a folder's files to its answers there, with what that took."""

import json
import sys
import time
from pathlib import Path

import pandas as pd

from benchmarks.measuring import peak_mb, read
from benchmarks.peers.predictors import PREDICTORS
from benchmarks.peers.rankers import RANKERS


def main(name: str, folder: Path, started: float, settings: str) -> None:
    train = read(folder, "train")
    if name in PREDICTORS:
        model = PREDICTORS[name](train)
        pd.DataFrame({"prediction": model.predict(read(folder, "test"))}).to_csv(folder / "predictions.csv")
    else:
        live = read(folder, "live") if (folder / "live.csv").exists() else train[:0]
        lists = RANKERS[name](train, pd.concat([train, live]), **json.loads(settings))
        rows = [(user, rank, item) for user, items in lists for rank, item in enumerate(items, 1)]
        pd.DataFrame(rows, columns=["user_id", "rank", "item_id"]).to_csv(folder / "lists.csv")
    measured = {"seconds": time.time() - started, "peak_mb": peak_mb()}
    (folder / "peer.json").write_text(json.dumps(measured))


main(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), sys.argv[4])
