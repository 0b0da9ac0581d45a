"""Running whole commands, and printing what they took."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(self.seconds + later.seconds, max(self.peak_mb, later.peak_mb))


def peak_mb(process: int | str = "self") -> float:
    """Linux's high-water mark. Unlike getrusage's, it does not start from the parent's size."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(status.get("VmHWM", "0 kB").split()[0]) / 1024


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def sqlrec_command(folder: Path, *arguments: object) -> Cost:
    started, peak = time.monotonic(), 0.0
    command = [sys.executable, "-m", "sqlrec", *map(str, arguments)]
    with (folder / "log.txt").open("w") as log:
        environment = os.environ | {"SQLREC_DB": "benchmark.duckdb"}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, peak_mb(process.pid))
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError((folder / "log.txt").read_text())
    return Cost(time.monotonic() - started, peak)


def peer(folder: Path, name: str) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.peers", name, str(folder), str(time.time())]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=Path(__file__).parents[1])
    measured: dict[str, float] = json.loads((folder / "peer.json").read_text())
    return measured


def read(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(
        folder / f"{name}.csv", dtype=dict.fromkeys(("user", "item", "user_id", "item_id"), str)
    )


def errors(folder: Path) -> dict[str, float]:
    """Of `predictions.csv`, which every contender writes in the order of `test.csv`."""
    error = read(folder, "predictions").prediction.to_numpy() - read(folder, "test").rating.to_numpy()
    return {"MAE": np.abs(error).mean(), "RMSE": np.sqrt((error**2).mean())}


def print_table(title: str, rows: Iterable[Mapping[str, Any]]) -> None:
    """As Markdown, ready for the manual."""

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return (
                f"{value:.4f}" if abs(value) < 2 else f"{value:.1f}" if abs(value) < 200 else f"{value:.0f}"
            )
        return "" if value is None else str(value)

    rows = list(rows)
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([cell(row.get(name)) for name in names] for row in rows)]
    print(f"\n### {title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines), flush=True)
