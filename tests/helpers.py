"""Seeded ratings, and ways to put them in and read answers out."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from benchmarks.data import DATA
from sqlrec.cli import main
from sqlrec.models.predictors import PREDICTORS

ROOT = Path(__file__).parents[1]

# One worker starts Spark, and runs all that needs it.
ON_SPARK = pytest.mark.xdist_group("spark")
EXHAUSTIVE = pytest.mark.exhaustive


def grid(names, cases, quick):
    """Runs a test for each case: for the `quick` ones in `make test`, and for all in `make test-all`."""
    marked = (
        pytest.param(*([case] if isinstance(names, str) else case), marks=[] if case in quick else EXHAUSTIVE)
        for case in cases
    )
    return pytest.mark.parametrize(names, list(marked))


# For what can differ on Spark. Other tests of every engine meet it only in `make test-all`.
also_on_spark = pytest.mark.parametrize(
    "engine", ["duckdb", "postgres", pytest.param("spark", marks=ON_SPARK)], indirect=True
)
# A few passes take every step that many do.
_METHODS = [each.name + " --passes 4" * ("passes" in each.options()) for each in PREDICTORS] + [
    "blend --factors 2"
]
# These run on the files of a larger relative, which stands for them where a test is not of their formulas.
_RELATIVES = ("knn", "user-relevance", "item-relevance", "svd", "aspect", "cbcf")
every_method = grid("method", _METHODS, [each for each in _METHODS if each.split()[0] not in _RELATIVES])


def skip_unless(available, reason):
    """Under CI, nothing may be skipped."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def real(name):
    skip_unless(DATA.is_dir(), "the public data sets are absent; SQLREC_DATA names their folder")
    return DATA / name


def random_matrix(seed, users=14, items=11, density=0.55):
    """Stars from 1 to 5 with some structure. The first user rates all alike."""
    draw = np.random.default_rng(seed)
    liking = draw.normal(size=(users, 2)) @ draw.normal(size=(2, items))
    matrix = (3.2 + 0.8 * liking + draw.normal(0, 0.7, (users, items))).round().clip(1, 5)
    matrix[0] = 4
    rated = draw.random(matrix.shape) < density
    for step in range(max(users, items)):
        rated[step % users, step % items] = True
    return np.where(rated, matrix, np.nan)


def frame_of(matrix):
    users, items = np.nonzero(~np.isnan(matrix))
    ids = {"user": [f"u{user:03}" for user in users], "item": [f"i{item:03}" for item in items]}
    return pd.DataFrame({**ids, "rating": matrix[users, items]})


def loaded(rec, seed, **shape):
    matrix = random_matrix(seed, **shape)
    rec.load(frame_of(matrix))
    return matrix


def frame(*rows):
    return pd.DataFrame(rows, columns=["user", "item", "rating"])


def matrix_of(rows, column="prediction"):
    return rows.to_pandas().pivot(index="user_id", columns="item_id", values=column).to_numpy(float)


def rows(rec, query):
    """`rec.` in the query stands for the recommender's own schema."""
    engine = rec._engine
    return rec.sql(query.replace("rec.", engine.dialect.quote(engine.schema) + "."))


def tuples(rec, query):
    return list(map(tuple, rows(rec, query)))


def predicted(rec):
    return matrix_of(rows(rec, "select user_id, item_id, prediction from rec.predictions"))


def parameters(rec):
    return dict(tuples(rec, "select name, value from rec.parameters"))


def stored(rec):
    return sorted(tuples(rec, "select user_id, item_id, rating from rec.ratings"))


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9)


def assert_same(actual, expected):
    assert len(actual) == len(expected)
    for row, other in zip(actual, expected, strict=True):
        assert tuple(row) == pytest.approx(tuple(other), abs=1e-9)


def cli(*arguments, status=0, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def started(*arguments, **options):
    command = [sys.executable, "-m", "sqlrec", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def saved(text, name="events.csv"):
    """A file of that text, in which " / " is a new line."""
    Path(name).write_text(text.replace(" / ", "\n") + "\n")
    return name


def listed(rec, *users, **options):
    return [row.item_id for row in rec.recommend(*users, **options)]
