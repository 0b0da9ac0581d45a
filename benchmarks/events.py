"""`next` and its peers on event logs, from the files to every user's list, scored outside the product."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.data import Sizes
from benchmarks.event_tasks import Task, ndcg, tasks
from benchmarks.measuring import Cost, peer, print_table, read, sqlrec_command

# By task: for how many times as long as sqlrec takes, all told, SASRec trains.
_SASREC_ALLOWANCE = {"Beauty": 10, "Retail, new items": 2, "Generated": 0.2}
# It holds a dense vector for each user, and compares each with all, which at the grocer's is too slow.
_WITH_TIFU = ("Retail, any item", "Generated")


def loaded(task: Task, folder: Path, **where: Any) -> Cost:
    """Writes the task's files, and loads what is to be fitted into a new database."""
    (folder / "benchmark.duckdb").unlink(missing_ok=True)
    for name, events in (("train", task.fitted), ("live", task.live)):
        events.rename(columns={"user_id": "user", "item_id": "item"}).to_csv(
            folder / f"{name}.csv", index=False
        )
    cost = sqlrec_command(folder, "load-events", "train.csv", **where)
    if task.items is not None:
        task.items.to_csv(folder / "items.csv", index=False)
        cost += sqlrec_command(folder, "load-items", "items.csv", **where)
    return cost


def measured(task: Task, folder: Path) -> Iterator[dict[str, object]]:
    def row(name: str, seconds: float, peak_mb: float) -> dict[str, object]:
        quality = ndcg(read(folder, "lists"), task.truths)
        return {"task": task.name, "": name, "nDCG@10": quality, "seconds": seconds, "peak MB": peak_mb}

    cost = loaded(task, folder)
    cost += (fitting := sqlrec_command(folder, "fit", "--store-top", 0, *task.options))
    if len(task.live):
        cost += sqlrec_command(folder, "load-events", "live.csv")
    cost += sqlrec_command(folder, "recommend", "--all", "--output", "lists.csv")
    yield row("sqlrec next", cost.seconds, cost.peak_mb) | {"of which fit": fitting.seconds}

    peers: dict[str, dict[str, int]] = {}
    if allowance := _SASREC_ALLOWANCE.get(task.name):
        peers |= {"implicit ALS": {}, "Cornac SASRec": {"seconds": max(round(allowance * cost.seconds), 2)}}
    if task.name in _WITH_TIFU:
        peers |= {"Cornac TIFU-KNN": {}}
    for name, settings in peers.items():
        theirs = peer(folder, name, **settings)
        yield row(name, theirs["seconds"], theirs["peak_mb"])


def run(sizes: Sizes, folder: Path) -> None:
    for task in tasks(sizes.tiny):
        print_table(task.name, measured(task, folder))
