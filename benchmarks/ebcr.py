"""The experiments of Du, Ranwez, Sutton-Charani and Ranwez (2021), ours beside theirs."""

from itertools import product
from pathlib import Path

import pandas as pd

import sqlrec
from benchmarks.data import DATA, Sizes, ebcr_folds, write_split
from benchmarks.measuring import errors, peer, print_table
from benchmarks.trials import on_ebcr_folds

# Our names, and those in the authors' tables.
_SIMILARITIES = {"cosine": "COS", "msd": "MSD", "norm-pearson": "NormPCC"}
_ADJUSTMENTS = {"none": "", "significance": "SW_", "laplace": "LS_", "ebcr": "EBCR_"}
# Comparing all of Jester's users is past the limit on pair work.
_JESTER_USERS = 3000
# The table has 96 settings, and each would take ten seconds for all users.
_ML_1M_TEST_USERS = 300


def run(sizes: Sizes, folder: Path) -> None:
    movielens, folds = sizes.ratings("ml-100k"), sizes.pick(5, 1)
    _grid(sizes, "ml-100k", folds, overlap=20)
    _grid(sizes, "ml-1m", 1, overlap=60, test_users=_ML_1M_TEST_USERS)
    _like_for_like(sizes)
    neutrals = {f"ebcr --k 40 --neutral {a}": a for a in sizes.pick((0, 0.25, 0.5, 0.75, 1, 1.5), [1])}
    found = on_ebcr_folds(movielens, list(neutrals), 1)
    print_table("--neutral, ML-100K, first fold", [{"neutral": str(neutrals[m])} | found[m] for m in found])
    _one_case(movielens, *sizes.pick(("903", "106"), movielens.iloc[0, :2]))
    _factorisations(sizes, "ml-100k", folds, folder, "Surprise SVD", "Surprise SVD++", "Cornac NeuMF")
    _factorisations(sizes, "ml-1m", 1, folder)


def _published(sizes: Sizes, name: str, error: str = "MAE") -> dict[tuple[str, str], float]:
    if sizes.tiny:
        return {}
    table = pd.read_csv(DATA / "published" / f"ebcr-{name}.csv", dtype={"k": str})
    return {(row.algo, row.k): getattr(row, error) for row in table.itertuples()}


def _beside(ours: float, theirs: float | None) -> str:
    return f"{ours:.4f}" + (f" ({theirs:.4f})" if theirs else "")


def _grid(sizes: Sizes, name: str, folds: int, overlap: int, test_users: int | None = None) -> None:
    ks = sizes.pick((5, 10, 20, 40, 60, 80, 100, 200), [5])
    written = (
        f"ebcr --similarity {{}} --adjust {{}} --k {{}} --prior-overlap {overlap} --unknown-ids mean".format
    )
    methods = [written(*each) for each in product(_SIMILARITIES, _ADJUSTMENTS, ks)]
    found = on_ebcr_folds(sizes.ratings(name), methods, folds, test_users)
    for error in ("MAE", "RMSE"):
        rows, published = [], _published(sizes, name, error)
        for similarity, adjust in product(_SIMILARITIES, _ADJUSTMENTS):
            theirs = f"{_ADJUSTMENTS[adjust]}{_SIMILARITIES[similarity]}_KNN"
            cells = {
                f"k = {k}": _beside(
                    found[written(similarity, adjust, k)][error], published.get((theirs, str(k)))
                )
                for k in ks
            }
            rows.append({"similarity": similarity, "adjust": adjust} | cells)
        print_table(
            f"{error} on {name}, {folds} of five folds, {test_users or 'all'} users (published)", rows
        )


def _like_for_like(sizes: Sizes) -> None:
    jester = sizes.ratings("jester-1")
    sampled = jester.user.drop_duplicates().sample(frac=1, random_state=0).head(_JESTER_USERS)
    cases = [
        ("ML-1M", sizes.ratings("ml-1m"), 60, _published(sizes, "ml-1m")),
        (f"Jester, {_JESTER_USERS} users", jester[jester.user.isin(sampled)].reset_index(drop=True), 20, {}),
    ]
    rows = []
    for name, ratings, overlap, published in cases:
        methods = {
            f"ebcr --prior-overlap {overlap} --adjust {adjust} --unknown-ids mean": adjust
            for adjust in _ADJUSTMENTS
        }
        found = on_ebcr_folds(ratings, list(methods), 1)
        cells = {
            adjust: _beside(found[method]["MAE"], published.get((f"{_ADJUSTMENTS[adjust]}COS_KNN", "60")))
            for method, adjust in methods.items()
        }
        rows.append({"": name} | cells)
    print_table("MAE with z-scores throughout: cosine, k = 60, first fold (published, five folds)", rows)


def _one_case(ratings: pd.DataFrame, user: str, item: str) -> None:
    is_case = (ratings.user == user) & (ratings.item == item)
    rows = []
    with sqlrec.connect(":memory:") as rec:
        rec.load(ratings[~is_case])
        for adjust in ("none", "ebcr"):
            rec.fit("ebcr", adjust=adjust, k=10)
            pooled = {part.via_user_id for part in rec.explain(user, item)}
            overlaps = [
                near.overlap for near in rec.neighbours(user, n=len(ratings)) if near.other_id in pooled
            ]
            rows.append(
                {
                    "adjust": adjust,
                    "rating": f"{ratings.rating[is_case].item():g}",
                    "prediction": f"{rec.predict(user, item)[0].prediction:.2f}",
                    "neighbours' co-ratings, nearest first": ", ".join(map(str, overlaps)),
                }
            )
    print_table(f"User {user} and item {item}, with that rating left out; k = 10", rows)


def _factorisations(sizes: Sizes, data: str, folds: int, folder: Path, *peers: str) -> None:
    ratings = sizes.ratings(data)
    ours = on_ebcr_folds(ratings, ("baseline", "svd", "svd++"), folds)
    rows = [{"": f"sqlrec {method}", **ours[method]} for method in ours]
    for name in peers:
        found = []
        for train, test in list(ebcr_folds(ratings))[:folds]:
            write_split(train, test, folder)
            peer(folder, name)
            found.append(errors(folder))
        rows.append({"": name, **pd.DataFrame(found).mean().to_dict()})
    for error in ("MAE", "RMSE"):
        theirs = {
            algorithm.lower(): value for (algorithm, _), value in _published(sizes, data, error).items()
        }
        rows = [row | {error: _beside(row[error], theirs.get(row[""].split()[1].lower()))} for row in rows]
    print_table(f"The baseline and the factorisations on {data}, {folds} of five folds (published)", rows)
