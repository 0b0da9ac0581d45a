"""Replays a shop's nights through the checks, and then three exports that have gone wrong."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import sqlrec
from benchmarks.data import DATA, Sizes
from benchmarks.measuring import print_table
from sqlrec.demo import shop

_NIGHTS = 30


def whole_export(tiny: bool) -> pd.DataFrame:
    """With its guests, returns and fees."""
    if tiny:
        return pd.DataFrame(shop.orders(), columns=["user", "item", "time", "kind", "quantity", "basket"])
    names = {"InvoiceNo": "basket", "StockCode": "item", "InvoiceDate": "time", "CustomerID": "user"}
    lines = pd.read_csv(DATA / "online-retail/invoices.csv.gz", dtype=str).rename(columns=names)
    return lines.assign(time=pd.to_datetime(lines.time)).drop(columns="Country")


def _refusal(command: Callable[[], object]) -> str:
    try:
        command()
    except sqlrec.StateError as error:
        return str(error).splitlines()[1]
    return ""


def _replayed(rec: sqlrec.Recommender, exports: list[pd.DataFrame], **options: Any) -> dict[str, Any]:
    rec.load_events(exports[0], replace=True)
    rec.fit("next", **options)
    refusals = []
    for export in exports[1:]:
        rec.load_events(export, replace=True)
        refusals += [_refusal(rec.refresh), _refusal(rec.fit)]
    quality = rec.sql("select quality from rec.fits order by fit_id").to_pandas().quality
    return {
        "nights": len(exports) - 1,
        "refused": sum(map(bool, refusals)),
        "lowest quality, of the night before's": float((quality / quality.shift()).min()),
    }


def run(sizes: Sizes, folder: Path) -> None:
    logging.disable(logging.WARNING)
    lines, nights = whole_export(sizes.tiny), sizes.pick(_NIGHTS, 1)
    mornings = pd.date_range(lines.time.min().ceil("D"), lines.time.max().ceil("D"))
    week, rows = pd.Timedelta(days=7), []
    runs = {
        "The first nights, with Christmas": (
            [lines[lines.time < end] for end in mornings[7:][: nights + 1]],
            {},
        ),
        "A window of three weeks over Christmas, under --horizon 7d": (
            [lines[lines.time.between(end - 3 * week, end, "left")] for end in mornings[21:][: nights + 1]],
            {"horizon": "7d"},
        ),
        "The last nights": ([lines[lines.time < end] for end in mornings[-nights - 1 :]], {}),
    }
    for number, (name, (exports, options)) in enumerate(runs.items()):
        with sqlrec.connect(last := folder / f"{number}.duckdb") as rec:
            rows.append({"": name, **_replayed(rec, exports, **options)})
    print_table("Good nights, each with a refresh and a fit", rows)

    draw, items = np.random.default_rng(0), lines.item.unique()
    gone_wrong = {
        "Cut off after 3%": lines[: len(lines) * 3 // 100],
        "A week old": lines[lines.time < mornings[-8]],
        "Items shuffled among the rows": lines.assign(item=draw.permutation(lines.item)),
        "Each item under another's id": lines.assign(
            item=lines.item.map(dict(zip(items, draw.permutation(items), strict=True)))
        ),
    }
    rows = []
    with sqlrec.connect(last) as rec:
        for name, export in gone_wrong.items():
            rec.load_events(export, replace=True)
            rows.append(
                {"": name, "refresh": bool(_refusal(rec.refresh)), "fit": _refusal(rec.fit) or "Published"}
            )
    print_table("Refusals of bad exports", rows)
