"""One live list with its reasons, from a real client, beside the last release's view and LensKit."""

import re
import statistics
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import psycopg

from benchmarks.data import Sizes
from benchmarks.event_tasks import whole_log
from benchmarks.measuring import print_table, seconds_of, sqlrec_command
from benchmarks.peers.predictors import LensKit
from benchmarks.release import RELEASE, checked_out
from tests.servers import postgres_programs, postgres_server

_CALLS, _ROUNDS = 100, 5
_CLIENTS = 8


@dataclass(frozen=True)
class Contender:
    name: str
    ask: Callable[[Any], object]
    arguments: list[Any]


def run(sizes: Sizes, folder: Path) -> None:
    release, ratings = checked_out(folder), sizes.ratings("ml-1m")
    with postgres_server() as url, ExitStack() as clients:
        contenders = [Contender("LensKit item kNN, ML-1M", LensKit(ratings).recommend, _users(ratings))]
        for schema, log in (("beauty", "amazon-beauty"), ("retail", "online-retail")):
            task = whole_log(log, sizes.tiny)
            events = task.fitted.rename(columns={"user_id": "user", "item_id": "item"})
            _fit(folder, schema, {"load-events": events, "load-items": task.items}, url, release)
            contenders += _asking(f"next, {log}", folder, schema, events, url, clients)
        _fit(folder, "ml", {"load": ratings}, url, release)
        contenders += _asking("blend, ML-1M", folder, "ml", ratings, url, clients)
        print_table("One live list of ten, warm median", _medians(contenders))
        print_table(f"{_CLIENTS} clients of next, amazon-beauty", _under_load(folder, url, sizes.pick(20, 2)))


def _users(log: pd.DataFrame) -> list[str]:
    return list(log.user.drop_duplicates().sample(frac=1, random_state=0).head(_CALLS))


def _fit(folder: Path, schema: str, loads: dict[str, Any], url: str, release: Path) -> None:
    """PostgreSQL gets the same model as DuckDB, from its script."""
    places = {f"{schema}_now.duckdb": None, f"{schema}_release.duckdb": release, url: None}
    for command, rows in loads.items():
        rows.to_csv(folder / "rows.csv", index=False)
        for database, source in places.items():
            sqlrec_command(folder, command, "rows.csv", "--db", database, "--schema", schema, source=source)
    for database, source in list(places.items())[:2]:
        sqlrec_command(folder, "fit", "--store-top", 0, "--db", database, "--schema", schema, source=source)
    exporting = ("export", "model.sql", "--engine", "postgres", "--db", f"{schema}_now.duckdb")
    sqlrec_command(folder, *exporting, "--schema", schema)
    psql = [postgres_programs() / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-c", "set work_mem = '256MB'"]
    subprocess.run([*psql, "-f", "model.sql", url], cwd=folder, check=True, capture_output=True)


def _asking(
    name: str, folder: Path, schema: str, log: pd.DataFrame, url: str, clients: ExitStack
) -> Iterator[Contender]:
    def through(client: Any, query: str) -> Callable[[Any], object]:
        clients.enter_context(client)
        return lambda argument: client.execute(f"select * from {schema}.{query}", [argument]).fetchall()

    def duck(age: str) -> duckdb.DuckDBPyConnection:
        return duckdb.connect(folder / f"{schema}_{age}.duckdb", read_only=True)

    users, lines = _users(log), log.item.sample(3 * _CALLS, random_state=0).to_numpy()
    for what, query, arguments in (
        ("a user", "recommend(%s, 10)", users),
        ("a basket of three", "recommend_basket(%s, 10)", lines.reshape(-1, 3).tolist()),
        ("a visitor", "recommend(%s, 10)", ["a visitor"] * _CALLS),
    ):
        yield Contender(
            f"{name}, PostgreSQL, {what}", through(psycopg.connect(url, autocommit=True), query), arguments
        )
    yield Contender(f"{name}, DuckDB", through(duck("now"), "recommend(?, 10)"), users)
    view = "recommendations where user_id = ? and rank <= 10"
    yield Contender(f"{name}, DuckDB, the view of {RELEASE}", through(duck("release"), view), users)


def _medians(contenders: list[Contender]) -> Iterator[dict[str, Any]]:
    """They take turns, so that a slow minute of the machine's slows them all."""
    seconds: dict[str, list[float]] = {each.name: [] for each in contenders}
    for turn in range(_ROUNDS):
        for each in contenders:
            for argument in each.arguments[:3]:
                each.ask(argument)
            seconds[each.name] += [
                seconds_of(each.ask, argument) for argument in each.arguments[turn::_ROUNDS]
            ]
    for name, taken in seconds.items():
        yield {"": name, "ms": 1000 * statistics.median(taken)}


def _under_load(folder: Path, url: str, seconds: int) -> Iterator[dict[str, Any]]:
    with psycopg.connect(url, autocommit=True) as client:
        numbered = "select row_number() over () as number, user_id from beauty.events group by user_id"
        client.execute(f"create table asked as {numbered}; create index on asked (number); analyze asked")
        [(users,)] = client.execute("select count(*) from asked")
    (folder / "page.sql").write_text(
        f"\\set user random(1, {users})\n"
        "select * from beauty.recommend((select user_id from asked where number = :user), 10);\n"
    )

    def pgbench(name: str) -> subprocess.Popen[str]:
        options = [
            "-n",
            "-c",
            str(_CLIENTS),
            "-T",
            str(seconds),
            "-f",
            "page.sql",
            "-l",
            f"--log-prefix={name}",
        ]
        command = [postgres_programs() / "pgbench", *options, url]
        return subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )

    def row(label: str, name: str, errors: list[str]) -> dict[str, Any]:
        waits = (
            pd.concat(pd.read_csv(log, sep=" ", header=None) for log in folder.glob(f"{name}.*"))[2] / 1000
        )
        return {
            "": label,
            "lists a second": len(waits) / (seconds * len(errors)),
            "99th percentile, ms": float(np.percentile(waits, 99)),
            "longest, ms": waits.max(),
            "errors": len(re.findall("aborted", "".join(errors))),
        }

    yield row("Alone", "alone", [pgbench("alone").communicate()[1]])
    with ThreadPoolExecutor(1) as threads:
        fitting = (
            "fit",
            "--method",
            "trending",
            "--item-features",
            "none",
            "--store-top",
            0,
            "--db",
            url,
            "--schema",
            "beauty",
        )
        fit, errors = threads.submit(sqlrec_command, folder, *fitting), []
        while not fit.done():
            errors.append(pgbench("fitting").communicate()[1])
        fit.result()
    yield row("While `trending` is fitted and published in its place", "fitting", errors)
