"""How time and memory grow: with the catalogue, with density, with the rows, and under a low limit."""

from pathlib import Path
from typing import Any

import pandas as pd

import sqlrec
from benchmarks.data import Sizes, ebcr_folds
from benchmarks.generator import generate
from benchmarks.measuring import print_table, sqlrec_command
from benchmarks.trials import on_ebcr_folds


def run(sizes: Sizes, folder: Path) -> None:
    movielens = sizes.ratings("ml-1m")
    rows = [_fit(folder, "ML-1M", movielens)]
    refreshes = [_refresh(folder, method) for method in sizes.pick(("blend", "unified"), ["blend"])]
    rows.append(_fit(folder, "ML-1M, 250MB", movielens, "--memory-limit", "250MB"))
    rows += [_fit(folder, name, sizes.ratings(name)) for name in sizes.pick(("epinions", "jester-1"), ())]
    for millions in sizes.pick((1, 3, 10), [0.002]):
        generated = generate(int(millions * 1e6))
        rows.append(_fit(folder, f"generated, {millions}M, 4GB", generated, "--memory-limit", "4GB"))
    print_table("Load all the ratings and fit the default", rows)
    print_table("A new user with five ratings, ML-1M", refreshes)
    print_table("What --max-raters costs, first fold", _caps(sizes, movielens))


def _fit(folder: Path, label: str, ratings: pd.DataFrame, *options: str) -> dict[str, Any]:
    (folder / "benchmark.duckdb").unlink(missing_ok=True)
    ratings.to_csv(folder / "ratings.csv", index=False)
    loading = sqlrec_command(folder, "load", "ratings.csv", *options)
    fitting = sqlrec_command(folder, "fit", *options)
    with sqlrec.connect(folder / "benchmark.duckdb") as rec:
        fitted = dict(list(rec.sql("select name, value from rec.parameters")))
    return {
        "": label,
        "user pair work": f"{fitted['user_work']:.1e}",
        "item pair work": f"{fitted['item_work']:.1e}",
        "load, s": loading.seconds,
        "load, MB": loading.peak_mb,
        "fit, s": fitting.seconds,
        "fit, MB": fitting.peak_mb,
        "file, MB": (folder / "benchmark.duckdb").stat().st_size / 2**20,
    }


def _refresh(folder: Path, method: str) -> dict[str, Any]:
    fitting = sqlrec_command(folder, "fit", "--method", method)
    sqlrec_command(
        folder,
        "sql",
        f"insert into rec.ratings select 'new to {method}', item_id, 5, null "
        "from rec.popular_items where rank between 11 and 15",
    )
    return {"": method, "fit, s": fitting.seconds, "refresh, s": sqlrec_command(folder, "refresh").seconds}


def _caps(sizes: Sizes, movielens: pd.DataFrame) -> list[dict[str, Any]]:
    jester = sizes.ratings("jester-1")
    # Exact answers on all of Jester are affordable for a sample of the test users, given no prior to fit.
    train, test = next(ebcr_folds(jester))
    test = test[test.user.isin(test.user.drop_duplicates().sample(frac=1, random_state=0).head(1000))]
    rows = []
    with sqlrec.connect(":memory:") as rec:
        rec.load(train)
        for raters in sizes.pick((0, 2000, 500), [5]):
            found = rec.evaluate("knn", max_raters=raters, max_pair_work=1e11, test=test, n=0)[0]
            label = f"Jester, 1,000 test users: knn --max-raters {raters}"
            rows.append({"": label, "RMSE": f"{found.rmse:.4f}", "seconds": found.seconds})
    for method in sizes.pick(("blend --factors 0 --max-raters 0", "blend --factors 0"), ()):
        rows.append({"": f"ML-1M: {method}", "RMSE": on_ebcr_folds(movielens, [method], 1)[method]["RMSE"]})
    return rows
