"""Campaigns at a grocer's who sent nothing. Their intervals should cover 0, and find a planted effect."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

import sqlrec
from benchmarks.data import DATA, Sizes
from benchmarks.measuring import print_table
from sqlrec.demo import shop

_PLANTED = 20.0
# The hand-written query: each user's sum in the two weeks, and each arm's mean and variance.
_PLAIN = """
    with users as (select distinct user_id, arm, shown_at from rec.exposures where campaign = '{name}'),
    spent as (
        select arm, coalesce(sum(amount), 0) as amount
        from users
        left join rec.events on events.user_id = users.user_id
            and occurred_at >= shown_at and occurred_at < shown_at + interval 14 day
        group by users.user_id, arm
    )
    select var_samp(amount) / count(*) as variance from spent group by arm"""
_PLANTING = f"""
    insert into rec.events (user_id, item_id, occurred_at, quantity, amount)
    select user_id, item_id, shown_at + interval 1 day, 1, {_PLANTED}
    from rec.exposures where campaign = '{{name}}' and arm = 'treated' and rank = 1"""


def _lines(tiny: bool) -> pd.DataFrame:
    if tiny:
        made = pd.DataFrame(shop.orders(), columns=["user", "item", "time", "kind", "quantity", "basket"])
        return made.assign(amount=5.0 * made.quantity)
    names = {
        "household_id": "user",
        "product_id": "item",
        "transaction_timestamp": "time",
        "sales_value": "amount",
    }
    lines = pd.read_parquet(DATA / "complete-journey/transactions.parquet").rename(columns=names)
    return lines[[*names.values(), "basket_id", "quantity"]]


def run(sizes: Sizes, folder: Path) -> None:
    logging.disable(logging.WARNING)
    lines, effects = _lines(sizes.tiny), []
    start = lines.time.max().floor("D") - pd.Timedelta(days=60)
    with sqlrec.connect(folder / "benchmark.duckdb") as rec:
        rec.load_events(lines[lines.time < start])
        rec.fit("trending")
        rec.load_events(lines[lines.time >= start])
        for number in range(sizes.pick(200, 2)):
            name = f"campaign {number}"
            rec.recommend(all=True, campaign=name, holdout=0.1, at=start, into="mailing", replace=True)
            plain = 2 * 1.96 * np.sqrt(sum(row.variance for row in rec.sql(_PLAIN.format(name=name))))
            effects.append(rec.effect(name).to_pandas().assign(plain=plain))
        rec.sql(_PLANTING.format(name="campaign 0"))
        print_table(f"A planted purchase of {_PLANTED:g}", rec.effect("campaign 0").to_dicts())

    found = pd.concat(effects)
    found["covers 0"] = (found.low <= 0) & (found.high >= 0)
    found["width, of the plain one's"] = ((found.high - found.low) / found.plain).where(
        found.measure == "amount"
    )
    shown = found.groupby("measure", sort=False)[list(found.columns[-2:])].mean()
    print_table("Campaigns that sent nothing", shown.reset_index().to_dict("records"))
