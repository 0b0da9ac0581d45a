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

# The command leaves its own peak behind. Watching it would take time from its two cores.
_SQLREC = """
import atexit, pathlib, sqlrec.__main__
atexit.register(lambda: pathlib.Path("status.txt").write_text(pathlib.Path("/proc/self/status").read_text()))
sqlrec.__main__.run()
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float

    def __add__(self, later: "Cost") -> "Cost":
        return Cost(self.seconds + later.seconds, max(self.peak_mb, later.peak_mb))


def peak_mb(status: Path = Path("/proc/self/status")) -> float:
    """Linux's high-water mark. Unlike getrusage's, it does not start from the parent's size."""
    return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def sqlrec_command(
    folder: Path, *arguments: object, source: Path | None = None, db: str = "benchmark.duckdb"
) -> Cost:
    """`source` is a checkout to run in place of the installed one."""
    command = [sys.executable, "-c", _SQLREC, *map(str, arguments)]
    environment, started = os.environ | {"SQLREC_DB": db}, time.monotonic()
    environment |= {"PYTHONPATH": str(source)} if source else {}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(time.monotonic() - started, peak_mb(folder / "status.txt"))


def peer(folder: Path, name: str, **settings: object) -> dict[str, float]:
    command = [
        sys.executable,
        "-m",
        "benchmarks.peers",
        name,
        str(folder),
        str(time.time()),
        json.dumps(settings),
    ]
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
