"""Two real executors, with Spark's own settings, through Spark Connect."""

import json
import os
import re
import signal
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import sqlrec
from sqlrec.engines.spark import SparkEngine
from tests import servers
from tests.helpers import EXHAUSTIVE, ON_SPARK, assert_same, frame_of, random_matrix, rows, skip_unless

pytestmark = [ON_SPARK, EXHAUSTIVE]
# More than there are users, items or hours, and fewer than there are baskets, events, ratings or pairs.
FEW_ROWS = 1800


def a_log(users=150, items=70, baskets=3000, lines=12_000):
    draw = np.random.default_rng(0)
    basket = draw.integers(baskets, size=lines)
    user, seconds = basket % users, basket * 1500 + draw.integers(600, size=lines)
    item = (user % 7 * 10 + draw.geometric(0.06, lines)) % items
    customer = pd.Series(user, dtype="string").mask(basket % 10 == 0)  # Some orders are a guest's.
    return pd.DataFrame({"user": customer, "item": item, "basket": basket, "time": 1_700_000_000 + seconds})


def load(rec, method):
    if method == "next":
        rec.load_events(a_log())
    else:
        rec.load(frame_of(random_matrix(3, users=150, items=80, density=0.5)))


class EventLog:
    """Spark's own record of the plans that it ran, and of the rows that passed each of their nodes."""

    def __init__(self, folder):
        self.folder, self._read = folder, 0

    def news(self):
        lines = [line for path in self.folder.glob("app-*") for line in path.read_text().split("\n")[:-1]]
        new, self._read = lines[self._read :], len(lines)
        return list(map(json.loads, new))


def narrows(events):
    """For each node that gathers rows into one task or into the driver: its plan, and how many they were."""
    counted = Counter()
    for event in events:
        for each in event.get("Stage Info", {}).get("Accumulables", []):
            counted[each["ID"]] = each["Value"]
        for number, value in event.get("accumUpdates", []):
            counted[number] = value
    for node in (
        node for event in events if "sparkPlanInfo" in event for node in nodes(event["sparkPlanInfo"])
    ):
        if re.match("Exchange SinglePartition|BroadcastExchange|Coalesce 1$", node["simpleString"]):
            names = ("shuffle records written", "number of output rows")
            sizes = [int(counted[each["accumulatorId"]]) for each in node["metrics"] if each["name"] in names]
            yield [each["simpleString"] for each in nodes(node)], max(sizes, default=0)


def nodes(plan):
    yield plan
    for child in plan["children"]:
        yield from nodes(child)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    skip_unless(servers.can_run_spark(), "Java or pyspark is not installed")
    log = EventLog(tmp_path_factory.mktemp("events"))
    logging = {"enabled": True, "dir": str(log.folder), "compress": False, "rolling.enabled": False}
    settings = {f"spark.eventLog.{name}": value for name, value in logging.items()}
    with servers.spark_process(servers.TWO_EXECUTORS, settings) as (address, server):
        yield address, server.pid, log


@pytest.mark.parametrize("method", ["next", "blend --factors 2"])
def test_losing_the_executors_costs_a_retry(cluster, rec, schema, monkeypatch, method):
    address, server, _ = cluster
    killed, scratch, made = [], SparkEngine.scratch, iter(range(10**6))

    def scratch_and_kill(engine, select):
        table = scratch(engine, select)
        if next(made) in (15, 40):
            for executor in list(servers.executors_of(server)):
                os.kill(executor, signal.SIGKILL)
                killed.append(executor)
        return table

    with sqlrec.connect(address, schema) as on_spark:
        for each in (rec, on_spark):
            load(each, method)
        monkeypatch.setattr(SparkEngine, "scratch", scratch_and_kill)
        for each in (rec, on_spark):
            each.fit(method, store_top=3)
        assert len(set(killed)) == 4
        lists = "select user_id, item_id, score, reason from rec.top_recommendations order by user_id, rank"
        assert_same(rows(on_spark, lists), rows(rec, lists))
        assert not [name for name in on_spark._engine.relations() if "scratch" in name]


@pytest.mark.parametrize("method", ["next", "blend --factors 2"])
def test_no_step_passes_the_data_through_one_task_or_the_driver(cluster, schema, monkeypatch, method):
    address, _, log = cluster
    fetched, fetch = {}, SparkEngine.fetch

    def counting(engine, sql):
        fetched[sql] = len(found := fetch(engine, sql))
        return found

    with sqlrec.connect(address, schema) as rec:
        load(rec, method)
        # On large data nothing this size is small, so only what a plan must broadcast is left to do so.
        rec.sql("set spark.sql.autoBroadcastJoinThreshold = -1")
        log.news()
        monkeypatch.setattr(SparkEngine, "fetch", counting)
        rec.fit(method, store_top=3)
        rec.sql("select max(n % 7) from (select row_number() over (order by id) as n from range(5000))")
        rec.info()
    found = list(narrows(log.news()))
    # The one that is planted above shows that the plans are read rightly.
    assert {size for _, size in found if size > FEW_ROWS} == {5000}, [
        plan[:4] for plan, size in found if size > FEW_ROWS
    ]
    assert not [
        plan for plan, _ in found if re.search("partial_(percentile|collect)", plan[1] + plan[2 % len(plan)])
    ]
    assert max(fetched.values()) <= FEW_ROWS  # The two samples that come as arrays have limits of their own.
