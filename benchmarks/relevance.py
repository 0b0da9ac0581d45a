"""The Given-N experiments of Wang, de Vries and Reinders on ML-100K, ours beside theirs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import sqlrec
from benchmarks.data import Sizes
from benchmarks.measuring import print_table
from benchmarks.trials import figures

_GIVEN = (5, 10, 20, 30)
_MODELS = {name: name for name in ("unified", "user-relevance", "item-relevance")}
_COMPARATORS = {
    "unified, equation 7": "unified --normalise mean",
    "unified, equation 40 as printed": "unified --normalise none",
    "fusion": "fusion",
    "user Pearson": "knn --normalise mean --similarity pearson --k 50",
    "user cosine": "user-relevance --normalise mean --window epanechnikov --user-bandwidth2 0.4",
    "item Pearson": "knn --orientation item --normalise none --similarity pearson --k 50",
    "item cosine": "item-relevance --normalise none --window epanechnikov --item-bandwidth2 0.4",
    "item Pearson, centred": "knn --orientation item --normalise mean --similarity pearson --k 50",
    "item cosine, centred": "knn --orientation item --normalise mean --similarity cosine --k 50",
    "Personality Diagnosis": "diagnosis",
}
# The paper's second table is for 200 training users, of a subset of 500 that is not available.
_PUBLISHED_FOR_200 = {
    "aspect": (0.849, 0.837, 0.815),
    "fmm": (0.800, 0.787, 0.768),
    "cbcf": (0.908, 0.879, 0.852),
    "scbpcc": (0.831, 0.813, 0.784),
    "diagnosis": (0.836, 0.815, 0.792),
}
_PUBLISHED = {
    "unified": (0.837, 0.769, 0.749, 0.741),
    "user Pearson": (0.888, 0.803, 0.775, 0.762),
    "user cosine": (0.900, 0.845, 0.832, 0.828),
    "item Pearson": (0.954, 0.865, 0.813, 0.795),
    "item cosine": (0.910, 0.829, 0.803, 0.794),
    "Personality Diagnosis": (0.927, 0.865, 0.837, 0.827),
    "unified, under 100": (0.957, 0.787, 0.761, 0.753),
    "user-relevance, under 100": (0.987, 0.809, 0.780, 0.772),
    "item-relevance, under 100": (0.999, 0.892, 0.838, 0.805),
}


def run(sizes: Sizes, folder: Path) -> None:
    ratings, users = sizes.ratings("ml-100k"), sizes.pick(400, 30)

    def rows(
        methods: Mapping[str, str], seeds: int, given: Any = _GIVEN, **split: Any
    ) -> list[dict[str, Any]]:
        given, seeds = sizes.pick((given, seeds), ((5,), 1))
        found = figures(ratings, methods.values(), given=given, train_users=users, repeats=seeds, **split)
        return [_row(label, found[method]) for label, method in methods.items()]

    print_table("Given-N: MAE (published)", rows(_MODELS, 20) + rows(_COMPARATORS, 3))

    _model_based(sizes, ratings)

    sparse = []
    for below in sizes.pick((20, 30, 50, 100), [20]):
        sparse += rows({f"{name}, under {below}": name for name in _MODELS}, 2, item_ratings_below=below)
    print_table("Few training ratings of each item: MAE (published)", sparse)

    neighbours = {str(n): f"unified --neighbours {n}" for n in sizes.pick((10, 25, 50, 100), [10])}
    print_table("--neighbours: MAE", rows(neighbours, 1, (10,)))

    with sqlrec.connect(":memory:") as rec:
        rec.load(ratings[ratings.user.isin(ratings.user.drop_duplicates().sample(users, random_state=0))])
        fitted = rec.fit("unified")[0]
    em = {side: round(fitted[f"{side}_bandwidth2"], 2) for side in ("user", "item")}
    written = "unified --{}-bandwidth2 {} --{}-bandwidth2 {}".format
    sweeps = {
        f"{side} {h2}{' (EM)' * (h2 == em[side])}": written(side, h2, other, em[other])
        for side, other in (("user", "item"), ("item", "user"))
        for h2 in sorted({0.05, 0.1, 0.2, 0.5, em[side], 2, 10})
    }
    print_table("Squared bandwidths, the other at EM's choice: MAE", rows(sweeps, 1, (10,)))


def _model_based(sizes: Sizes, ratings: Any) -> None:
    methods = {
        name: name + sizes.pick("", " --passes 2" * (name != "diagnosis")) for name in _PUBLISHED_FOR_200
    }
    methods["unified"] = "unified"
    given, seeds = sizes.pick((_GIVEN[:3], 3), ((5,), 1))
    for users, published in sizes.pick(((400, {}), (200, _PUBLISHED_FOR_200)), [(30, {})]):
        found = figures(ratings, methods.values(), given=given, train_users=users, repeats=seeds)
        rows = [_row(name, found[method], published) for name, method in methods.items()]
        print_table(f"Given-N with {users} training users: MAE (published)", rows)


def _row(label: str, found: list[dict[str, Any]], theirs: Mapping[str, Any] = _PUBLISHED) -> dict[str, Any]:
    published = dict(zip(_GIVEN, theirs.get(label, ()), strict=False))
    row: dict[str, Any] = {"": label}
    for each in found:
        beside = f" ({published[each['given']]:.3f})" if published else ""
        row[f"Given {each['given']}"] = f"{each['mae']:.4f}{beside}"
    if found[0]["splits"] > 1:
        row |= {"seeds": found[0]["splits"], "standard error": max(each["mae_se"] for each in found)}
    return row
