"""The next-item tasks: what is fitted, what then counts live, and what the lists should hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import DATA
from benchmarks.generator import generate


@dataclass(frozen=True)
class Task:
    name: str
    fitted: pd.DataFrame
    live: pd.DataFrame
    truths: pd.DataFrame
    options: tuple[str, ...]
    items: Path | None = None


def _log(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / name / "events.csv.gz", dtype=str)


def _age(events: pd.DataFrame) -> pd.Series:
    return (
        events.sort_values("timestamp", kind="stable")
        .groupby("user_id")
        .cumcount(ascending=False)
        .sort_index()
    )


def last_item(name: str, events: pd.DataFrame, items: Path | None, back: int) -> Task:
    """Each user's last item is hidden. The one before is not fitted, but counts live."""
    age = _age(events) - back
    return Task(name, events[age > 1], events[age == 1], events[age == 0], ("--offer", "new"), items)


def yoochoose(back: int) -> Task:
    clicks, day = _log("yoochoose"), 7 - back
    if back:
        clicks = clicks[clicks.timestamp < "2014-04-07"]
    by_visit = clicks.groupby("user_id").timestamp
    later = clicks[(by_visit.transform("min") >= f"2014-04-{day:02}") & (by_visit.transform("size") > 1)]
    fitted, age = clicks[clicks.timestamp < f"2014-04-{day:02}"], _age(later)
    return Task("Yoochoose", fitted, later[age > 0], later[age == 0], ("--offer", "any"))


def retail(offer: str, back: int) -> Task:
    lines = pd.read_csv(DATA / "online-retail/invoices.csv.gz", dtype=str).dropna(subset="CustomerID")
    lines = lines[lines.Quantity.astype(int) > 0].rename(
        columns={"StockCode": "item_id", "InvoiceDate": "timestamp"}
    )
    lines = lines.assign(user_id=lines.CustomerID.str.removesuffix(".0")).drop(columns="CustomerID")
    cut, end = ("2011-10-12", "2011-11-11") if back else ("2011-11-11", "2012")
    fitted = lines[lines.timestamp < cut]
    truths = lines[lines.timestamp.between(cut, end) & lines.user_id.isin(fitted.user_id)]
    if offer == "new":
        truths = truths[~(truths.user_id + " " + truths.item_id).isin(fitted.user_id + " " + fitted.item_id)]
    name, options = (
        f"Retail, {'new items' if offer == 'new' else 'any item'}",
        ("--offer", offer, "--horizon", "30d"),
    )
    return Task(name, fitted, lines[:0], truths, options, DATA / "online-retail/items.csv")


def tasks(tiny: bool, back: int = 0) -> Iterator[Task]:
    """With `back` = 1, each task is cut one step or one window earlier: the validation data."""
    if tiny:
        made = generate(1500).astype(str).set_axis(["user_id", "item_id", "timestamp"], axis=1)
        yield last_item("Generated", made.assign(timestamp=1_700_000_000 + made.index), None, back)
        return
    for name in ("beauty", "toys"):
        yield last_item(name.title(), _log(f"amazon-{name}"), DATA / f"amazon-{name}/items.csv", back)
    yield from (yoochoose(back), retail("any", back), retail("new", back))


def ndcg(lists: pd.DataFrame, truths: pd.DataFrame) -> float:
    """At ten, over every user with a truth."""
    truths = truths[["user_id", "item_id"]].drop_duplicates()
    hits = lists[lists["rank"] <= 10].merge(truths)
    gain = (1 / np.log2(1 + hits["rank"])).groupby(hits.user_id).sum()
    ideal = truths.groupby("user_id").size().map(lambda n: (1 / np.log2(2 + np.arange(min(n, 10)))).sum())
    return float((gain / ideal).fillna(0).mean())
