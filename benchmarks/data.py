"""The public data sets, which are not part of the project, and the folds that the EBCR paper uses."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import sqlrec
from benchmarks.generator import generate

DATA = Path(os.environ.get("SQLREC_DATA") or Path(__file__).parents[2] / "shared" / "data")

_FILES: dict[str, tuple[str, dict[str, Any]]] = {
    "ml-100k": ("u.data", {"sep": "\t", "header": None}),
    "ml-1m": ("ratings.csv.gz", {}),
    "ml-latest-small": ("ratings.csv", {}),
    "movietweetings": ("ratings.dat", {"sep": "::", "header": None, "engine": "python"}),
    "epinions": ("ratings.csv.gz", {}),
}
# These take sqlrec's own reader, and so have an order of their own.
_ODD_FILES: dict[str, tuple[str, dict[str, Any], str]] = {
    "jester-1": ("jester-data-1.csv.gz", {"wide": True, "missing": 99}, "item_id::int"),
    "book-crossing": ("ratings.csv", {"encoding": "latin-1", "missing": 0}, "item_id"),
}


def ratings_of(name: str) -> pd.DataFrame:
    """User, item and rating, in file order. Of a repeated pair, the last row stays."""
    if name in _ODD_FILES:
        file, options, order = _ODD_FILES[name]
        with sqlrec.connect(":memory:") as rec:
            rec.load(DATA / name / file, **options)
            frame = rec.sql(f"select * from rec.ratings order by user_id::int, {order}").to_pandas()
    else:
        file, options = _FILES[name]
        frame = pd.read_csv(DATA / name / file, dtype=str, **options)
    frame = frame.iloc[:, :3].set_axis(["user", "item", "rating"], axis=1).astype({"rating": float})
    return frame.drop_duplicates(["user", "item"], keep="last").reset_index(drop=True)


def ebcr_folds(ratings: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """Training and test ratings of each of the five folds."""
    rows = np.arange(len(ratings))
    np.random.RandomState(0).shuffle(rows)
    for test in np.array_split(rows, 5):
        yield ratings.drop(test), ratings.iloc[test]


def write_split(train: pd.DataFrame, test: pd.DataFrame, folder: Path) -> None:
    train.to_csv(folder / "train.csv", index=False)
    test.to_csv(folder / "test.csv", index=False)


@dataclass(frozen=True)
class Sizes:
    """The real experiments, or tiny ones on generated ratings."""

    tiny: bool

    def pick(self, real: Any, tiny: Any) -> Any:
        return tiny if self.tiny else real

    def ratings(self, name: str) -> pd.DataFrame:
        return generate(1500).astype({"user": str, "item": str}) if self.tiny else ratings_of(name)
