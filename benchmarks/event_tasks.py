"""The next-item tasks: what is fitted, what then counts live, and what the lists should hold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks.data import DATA
from benchmarks.generator import generate

Items = pd.DataFrame | None


@dataclass(frozen=True)
class Task:
    name: str
    fitted: pd.DataFrame
    live: pd.DataFrame
    truths: pd.DataFrame
    options: tuple[str, ...]
    items: Items = None


def _log(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / name / "events.csv.gz", dtype=str)


def _items(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / name / "items.csv", dtype=str)


def _age(events: pd.DataFrame) -> pd.Series:
    return (
        events.sort_values("timestamp", kind="stable")
        .groupby("user_id")
        .cumcount(ascending=False)
        .sort_index()
    )


def last_item(name: str, events: pd.DataFrame, items: Items, back: int) -> Task:
    """Each user's last item is hidden. The one before is not fitted, but counts live."""
    age = _age(events) - back
    return Task(name, events[age > 1], events[age == 1], events[age == 0], ("--offer", "new"), items)


def amazon(name: str, back: int) -> Task:
    return last_item(name.title(), _log(f"amazon-{name}"), _items(f"amazon-{name}"), back)


def yoochoose(back: int) -> Task:
    clicks, day = _log("yoochoose"), 7 - back
    if back:
        clicks = clicks[clicks.timestamp < "2014-04-07"]
    by_visit = clicks.groupby("user_id").timestamp
    later = clicks[(by_visit.transform("min") >= f"2014-04-{day:02}") & (by_visit.transform("size") > 1)]
    fitted, age = clicks[clicks.timestamp < f"2014-04-{day:02}"], _age(later)
    return Task("Yoochoose", fitted, later[age > 0], later[age == 0], ("--offer", "any"))


def _invoices() -> pd.DataFrame:
    lines = pd.read_csv(DATA / "online-retail/invoices.csv.gz", dtype=str).dropna(subset="CustomerID")
    lines = lines[lines.Quantity.astype(int) > 0].rename(
        columns={"StockCode": "item_id", "InvoiceDate": "timestamp"}
    )
    return lines.assign(user_id=lines.CustomerID.str.removesuffix(".0")).drop(columns="CustomerID")


def retail(offer: str, back: int) -> Task:
    cut, end = ("2011-10-12", "2011-11-11") if back else ("2011-11-11", "2012")
    return _window("Retail", _invoices(), cut, end, offer, "30d", _items("online-retail"))


def grocer(offer: str, back: int) -> Task:
    folder = DATA / "complete-journey"
    names = {"household_id": "user_id", "product_id": "item_id", "transaction_timestamp": "timestamp"}
    lines = pd.read_parquet(folder / "transactions.parquet").query("quantity > 0").rename(columns=names)
    lines = lines[[*names.values(), "basket_id", "quantity"]].astype(str)
    cut, end = ("2017-10-25", "2017-11-01") if back else ("2017-11-01", "2017-11-08")
    items = pd.read_parquet(folder / "products.parquet").drop(columns="manufacturer_id")
    return _window("Complete Journey", lines, cut, end, offer, "7d", items)


def _window(
    log: str, lines: pd.DataFrame, cut: str, end: str, offer: str, horizon: str, items: Items
) -> Task:
    """What the users who were seen before the cut took after it."""
    fitted = lines[lines.timestamp < cut]
    truths = lines[lines.timestamp.between(cut, end, "left") & lines.user_id.isin(fitted.user_id)]
    if offer == "new":
        pairs = ["user_id", "item_id"]
        truths = truths[
            ~pd.MultiIndex.from_frame(truths[pairs]).isin(pd.MultiIndex.from_frame(fitted[pairs]))
        ]
    name = f"{log}, {'new items' if offer == 'new' else 'any item'}"
    return Task(name, fitted, lines[:0], truths, ("--offer", offer, "--horizon", horizon), items)


def whole_log(name: str, tiny: bool) -> Task:
    """With nothing held out, for measuring speed."""
    if tiny:
        task = next(tasks(tiny))
        items = task.fitted[["item_id"]].drop_duplicates()
        return replace(task, items=items.assign(title="thing " + items.item_id.str[-1]))
    events = _invoices() if name == "online-retail" else _log(name)
    return Task(name, events, events[:0], events[:0], (), _items(name))


def tasks(tiny: bool, back: int = 0) -> Iterator[Task]:
    """With `back` = 1, each task is cut one step or one window earlier: the validation data."""
    if tiny:
        made = generate(1500).astype(str).set_axis(["user_id", "item_id", "timestamp"], axis=1)
        yield last_item("Generated", made.assign(timestamp=1_700_000_000 + made.index), None, back)
        return
    yield from (amazon(name, back) for name in ("beauty", "toys"))
    yield yoochoose(back)
    yield from (shop(offer, back) for shop in (retail, grocer) for offer in ("any", "new"))


def ndcg(lists: pd.DataFrame, truths: pd.DataFrame) -> float:
    """At ten, over every user with a truth."""
    truths = truths[["user_id", "item_id"]].drop_duplicates()
    hits = lists[lists["rank"] <= 10].merge(truths)
    gain = (1 / np.log2(1 + hits["rank"])).groupby(hits.user_id).sum()
    ideal = truths.groupby("user_id").size().map(lambda n: (1 / np.log2(2 + np.arange(min(n, 10)))).sum())
    return float((gain / ideal).fillna(0).mean())
