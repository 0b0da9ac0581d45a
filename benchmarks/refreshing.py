"""What a `refresh` costs after a small change, beside the fit. Both are whole commands."""

from pathlib import Path

import duckdb

from benchmarks.data import Sizes
from benchmarks.event_tasks import whole_log
from benchmarks.events import loaded
from benchmarks.measuring import print_table, sqlrec_command

# The item that stands in most lists is the dearest to change.
_MOST_LISTED = "(select mode(item_id) from rec.top_recommendations)"
_CHANGES = {
    "No change": "select 1",
    "Ten users buy an item": f"""
        insert into rec.events (user_id, item_id, occurred_at)
        select user_id, {_MOST_LISTED}, (select max(occurred_at) from rec.events)
        from rec.events where user_id is not null group by user_id order by md5(user_id) limit 10""",
    "A new item, titled as the most listed": f"""
        insert into rec.items (item_id, title, in_stock)
        select 'new', title, true from rec.items where item_id = {_MOST_LISTED}""",
    "The most listed item sells out": f"update rec.items set in_stock = false where item_id = {_MOST_LISTED}",
    "It is back in stock": "update rec.items set in_stock = true",
}


def run(sizes: Sizes, folder: Path) -> None:
    def change(statement: str) -> None:
        with duckdb.connect(folder / "benchmark.duckdb") as client:
            client.execute(statement)

    task = whole_log("online-retail", sizes.tiny)
    loaded(task, folder)
    change("alter table rec.items add column in_stock boolean default true")
    fit = sqlrec_command(folder, "fit", "--where", "in_stock").seconds
    rows = [{"": "fit", "seconds": fit, "of the fit": 1.0}]
    for name, statement in _CHANGES.items():
        change(statement)
        seconds = sqlrec_command(folder, "refresh").seconds
        rows.append({"": name, "seconds": seconds, "of the fit": seconds / fit})
    print_table(f"{task.name}: a refresh after one change", rows)
