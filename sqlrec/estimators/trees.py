"""Small trees that correct a score, fitted by LambdaRank."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sqlrec.estimators.newton import Array

_TREES = 30
# What rounding adds. Values such as 1/128 lie on a true half, where engines would part.
_HALF = 0.5137
_SETTINGS = {
    "objective": "rank:ndcg",
    "lambdarank_num_pair_per_sample": 20,
    "lambdarank_score_normalization": False,
    "lambdarank_normalization": False,
    "learning_rate": 0.15,
    "grow_policy": "lossguide",
    "max_leaves": 8,
    "max_depth": 0,
    "max_bin": 64,
    "min_child_weight": 3,
    "reg_lambda": 10,
    "base_score": 0,
    "nthread": 2,  # Always, so that every machine adds up in the same order.
}


class Trees:
    def __init__(self, signals: Array, scores: Array, users: Array, is_hit: Array) -> None:
        """Rows are sorted by user."""
        import xgboost  # It is slow to load, and a small log has no trees.

        rows = xgboost.DMatrix(signals, is_hit, base_margin=scores, qid=users, nthread=2)
        self._booster = xgboost.train(_SETTINGS, rows, _TREES)

    def corrections(self, signals: Array) -> Array:
        return np.asarray(self._booster.inplace_predict(signals, predict_type="margin"), float)

    def numbers(self, names: Sequence[str]) -> dict[str, float]:
        """Node N of tree T is `tree_T_N_leaf`, or `tree_T_N_SIGNAL`: less goes to 2N, else to 2N + 1."""

        def nodes(node: Any, place: int) -> Iterator[tuple[str, float]]:
            if "leaf" in node:
                yield f"{place}_leaf", round(node["leaf"], 6)
                return
            yield f"{place}_{names[int(node['split'][1:])]}", _just_below(node["split_condition"])
            for child in node["children"]:
                yield from nodes(child, 2 * place + (child["nodeid"] != node["yes"]))

        dumped = map(json.loads, self._booster.get_dump(dump_format="json"))
        return {
            f"tree_{n}_{name}": value for n, root in enumerate(dumped, 1) for name, value in nodes(root, 1)
        }


def rounded(signal: Any) -> Any:
    """At six decimals, engines agree."""
    return (np.floor(signal * 1e6 + _HALF) / 1e6).astype(np.float32)


def _just_below(split: float) -> float:
    """Trees split at a rounded value. SQL rounds nothing, so it splits below all that rounds to that."""
    return float(f"{split - _HALF / 1e6 - 1.2e-7 * abs(split):.10g}")
