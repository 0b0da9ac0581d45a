"""Blocks, tiles and DuckDB's faster files give the answers of the plain SQL."""

import duckdb
import pandas as pd
import pytest

import sqlrec
from sqlrec.compiler import library
from sqlrec.engines.duck import DuckEngine
from tests.helpers import (
    assert_close,
    assert_same,
    frame,
    frame_of,
    loaded,
    matrix_of,
    parameters,
    predicted,
    rows,
)
from tests.serving.calls import is_of_functions
from tests.shop import stocked

# Those of the functions are held to the views in tests/serving.
FORMS = [file for file in library().files.values() if file.form_of and not is_of_functions(file)]


def switch_off(monkeypatch, form):
    [plain] = form.form_of
    monkeypatch.setitem(form.form_of, plain, ["value", False])
    for other in FORMS:
        if ["relation", form.name] in [part[:2] for part in other.parts]:  # It builds on this one.
            switch_off(monkeypatch, other)


@pytest.fixture
def statements(monkeypatch):
    """All that DuckDB is given to run."""
    seen, run = [], DuckEngine._run
    monkeypatch.setattr(DuckEngine, "_run", lambda engine, sql: seen.append(sql) or run(engine, sql))
    return seen


def test_every_engine_specific_form_equals_the_plain_one(rec, monkeypatch, statements):
    def answers(method):
        statements.clear()
        if rec.fit(method)[0].method != "next":
            pairs = rec.predict(pairs="rec.predictions").to_pandas()
            yield from pairs.sort_values(["user_id", "item_id"]).prediction
            for row in rows(rec, "from rec.recommendations order by user_id, rank"):
                yield from (row.score, int((row.via_item_id or "i-1")[1:]))
        for row in rec.recommend(all=True, n=3):
            yield from (row.score, int((row.via_item_id or "i-1")[1:]))

    def is_used(form):
        return any(form.comment in sql for sql in statements)

    loaded(rec, 12, users=20, items=14)
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 200)
    unused = {form.name for form in FORMS if form.engine != "spark"}
    for method in ("ebcr --k 3", "ebcr --k 3 --orientation item", "blend --user-neighbours 3", "next"):
        faster = list(answers(method))
        for form in list(filter(is_used, FORMS)):
            assert form.engine in ("duckdb", None), f"Give this test the engine of {form.name}."
            with monkeypatch.context() as patch:
                switch_off(patch, form)
                assert list(answers(method)) == pytest.approx(faster, rel=0, abs=1e-9), form.name
            assert not is_used(form), form.name
            unused.discard(form.name)
    assert not unused


@pytest.mark.parametrize(
    "form", [form for form in FORMS if form.engine == "spark"], ids=lambda form: form.name
)
def test_sparks_forms_give_the_same_lists(rec, monkeypatch, statements, form):
    def lists():
        statements.clear()
        return rec.recommend(all=True, n=5, offer="any").to_pandas().drop(columns="prediction")

    stocked(rec)
    rec.fit("next", store_top=0)
    usual = lists()
    monkeypatch.setitem(vars(form), "engine", "duckdb")
    pd.testing.assert_frame_equal(lists(), usual, rtol=0, atol=1e-9)
    assert len(usual) and any(form.comment in sql for sql in statements)


@pytest.mark.parametrize(
    ("method", "options"), [("ebcr", {}), ("ebcr", {"orientation": "item"}), ("unified", {}), ("blend", {})]
)
def test_blocks_and_duckdbs_faster_files_change_nothing(rec, monkeypatch, method, options):
    loaded(rec, 12, users=30, items=20)
    options = (
        options | {"ebcr": {"k": 3}, "unified": {"neighbours": 3}, "blend": {"user_neighbours": 3}}[method]
    )
    rec.fit(method, **options)
    whole, lists = predicted(rec), rec.recommend(all=True, n=3)
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 150)
    for form in FORMS:
        switch_off(monkeypatch, form)
    rec.fit(method, **options)
    assert_close(predicted(rec), whole)
    assert_close(matrix_of(rec.predict(pairs="rec.predictions")), whole)
    assert [row[:3] for row in rec.recommend(all=True, n=3)] == [row[:3] for row in lists]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("ebcr", {"k": 3, "prior_overlap": 2}),
        ("ebcr", {"k": 3, "prior_overlap": 2, "orientation": "item", "similarity": "pearson"}),
        ("unified", {"neighbours": 3}),
        ("blend", {"user_neighbours": 3, "item_neighbours": 3}),
    ],
)
@pytest.mark.parametrize(("block_rows", "bits"), [(150, 5), (400, 7)])
def test_tiles_and_bulk_lookups_change_nothing(
    rec, monkeypatch, statements, method, options, block_rows, bits
):
    loaded(rec, 13, users=45, items=31, density=0.6)
    rec.fit(method, **options)
    whole, fitted = predicted(rec), parameters(rec)
    rec.sql("create table main.asked as from rec.predictions where hash(user_id, item_id) % 9 = 0")
    some = matrix_of(rec.predict(pairs="main.asked"))

    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: block_rows)
    monkeypatch.setattr(rec._engine, "array_bits", bits)
    rec.fit(method, **options)
    assert max(sql.count("from untiled") for sql in statements) > 1
    assert parameters(rec) == pytest.approx(fitted, rel=1e-9)
    assert_close(predicted(rec), whole)

    statements.clear()
    assert_close(matrix_of(rec.predict(pairs="main.asked")), some)
    assert any(" as sorted_ratings" in sql for sql in statements) == (method == "ebcr")


@pytest.mark.parametrize("orientation", ["user", "item"])
def test_settings_that_share_a_fit_score_the_same_in_tiles(rec, monkeypatch, orientation):
    loaded(rec, 14, users=45, items=31, density=0.7)

    def errors():
        grid = {"k": [2, 9], "similarity": ["cosine", "pearson"]}
        return [row.validation_rmse for row in rec.tune("ebcr", orientation=orientation, folds=2, **grid)]

    whole = errors()
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 300)
    monkeypatch.setattr(rec._engine, "array_bits", 6)
    assert errors() == pytest.approx(whole, rel=1e-9)
    assert len(set(whole)) >= 4


@pytest.mark.parametrize("ranker", ["ease", "cooccurrence"])
def test_duckdbs_faster_view_of_blend_is_the_portable_one(rec, ranker):
    loaded(rec, 15, users=40, items=30, density=0.3)
    rec.load(frame(("alone", "only theirs", 5)))
    rec.fit("blend", ranker=ranker, user_neighbours=2, item_neighbours=2, ease_items=20)
    rec.load(frame(("u001", "unseen", 1), ("u002", "i003", 1), ("new", "i004", 5), ("newer", "unseen", 2)))
    rec.sql(
        "insert into rec.ratings (user_id, item_id, rating) values ('u003', 'i003', 2), ('u003', 'i003', 5)"
    )
    assert "blend_candidates" in rec._engine.view_text("recommendations")

    viewed = rows(rec, "select * from rec.recommendations order by user_id, rank").to_pandas()
    batched = rec.recommend(all=True, n=99).to_pandas()[viewed.columns]
    assert set(viewed.basis) == {"neighbours", "baseline"} and {"new", "newer"} < set(viewed.user_id)
    pd.testing.assert_frame_equal(viewed, batched, rtol=1e-11, atol=0)


@pytest.mark.parametrize(
    ("askers", "newcomer", "kept_per_row", "keeps_pairs"),
    [("u0", False, 36, True), ("u01", False, 36, False), ("u0", True, 36, False), ("u0", False, 2, False)],
)
def test_user_pairs_are_kept_only_for_most_users_and_within_the_room(
    rec, monkeypatch, statements, askers, newcomer, kept_per_row, keeps_pairs
):
    matrix = loaded(rec, 16, users=45, items=31, density=0.6)
    rec.fit("ebcr", k=3, prior_overlap=2)
    rec.load(frame(("u004", "i001", 1), ("u004", "unseen", 5)))
    if newcomer:
        rec.load(frame_of(matrix[5:6]).assign(user="u0 new"))
    rec.refresh()
    rec.load(frame(("u0 unseen", "i001", 4)))
    rec.forget("u017")
    rec.sql(f"create table main.asked as from rec.predictions where user_id like '{askers}%'")

    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 400)
    monkeypatch.setattr(rec._engine, "array_bits", 6)
    monkeypatch.setattr("sqlrec.execution.symmetry._KEPT_PAIRS_PER_BLOCK_ROW", kept_per_row)
    answered = rec.predict(pairs="main.asked")
    assert any("as user_pairs" in sql for sql in statements) == keeps_pairs
    assert max(sql.count("from untiled") for sql in statements) > 1
    for column in ("prediction", "support"):
        assert_close(matrix_of(answered, column), matrix_of(rec.sql("from main.asked"), column))


def test_arrays_for_tiles_are_allowed_on_sqlrecs_own_connection_alone(tmp_path):
    setting = "select current_setting('perfect_ht_threshold')"
    with duckdb.connect(tmp_path / "shared.duckdb") as theirs:
        before = theirs.execute(setting).fetchall()
        with sqlrec.connect(tmp_path / "shared.duckdb") as rec:
            loaded(rec, 17)
            assert rec.sql(setting)[0][0] == rec._engine.array_bits > before[0][0]
            assert theirs.execute(setting).fetchall() == before


def test_many_askers_who_are_all_new_get_their_baselines(rec, monkeypatch):
    loaded(rec, 18, users=45, items=31, density=0.6)
    rec.fit("ebcr")
    newcomers = [f"new {number:02}" for number in range(40)]
    rec.load(frame(*((user, "i001", 1 + place % 5) for place, user in enumerate(newcomers))))
    viewed = rows(rec, "from rec.predictions where user_id like 'new%' and item_id = 'i002'")
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 400)
    answered = rec.predict(pairs=[(user, "i002") for user in newcomers])
    assert {row.basis for row in answered} == {"baseline"}
    assert_close(matrix_of(answered), matrix_of(viewed))


@pytest.mark.parametrize("method", ["ebcr", "blend"])
def test_pooled_pairs_are_finished_in_blocks(rec, monkeypatch, statements, method):
    loaded(rec, 19, users=30, items=20)
    rec.fit(method)
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 400)
    statements.clear()
    rec.predict(pairs="rec.predictions")
    assert (
        sum("pooled.shift, baselines.baseline" in sql for sql in statements) == 3
    )  # Two rows for each of 600 pairs.


def test_the_blends_view_offers_rated_items_if_the_fit_does(rec):
    loaded(rec, 3)
    rec.fit("blend", offer="any")
    live = rows(
        rec, "select item_id, basis, reason from rec.recommendations where user_id = 'u002' order by rank"
    )
    assert list(live) == [(row.item_id, row.basis, row.reason) for row in rec.recommend("u002", n=99)]
    assert len(live) == 11


@pytest.mark.parametrize("method", ["blend", "baseline --ranker cooccurrence"])
def test_a_large_catalogues_longer_shortlist_gives_the_whole_rankings_lists(
    rec, monkeypatch, statements, method
):
    loaded(rec, 4, users=60, items=150, density=0.01)
    monkeypatch.setattr("sqlrec.models.rankers.affinity._POPULAR_ITEMS", 30)
    rec.fit(method)
    whole = rows(rec, "select user_id, rank, item_id from rec.recommendations where rank <= 10 order by 1, 2")
    assert [row[:3] for row in rec.recommend(all=True)] == list(whole)
    assert any("popularity_rank <= 30" in sql for sql in statements)


def test_predictions_in_blocks_keep_the_order_asked(rec, monkeypatch):
    loaded(rec, 5)
    rec.fit("baseline")
    pairs = [(f"u{user:03}", f"i{item:03}") for item in range(13) for user in range(15, 0, -1)]
    whole = list(rec.predict(pairs=pairs))
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 60)
    assert list(rec.predict(pairs=pairs)) == whole and [row[:2] for row in whole] == pairs


@pytest.mark.parametrize("method", ["blend --item-neighbours 3", "unified --neighbours 3"])
def test_items_pairs_are_summed_once_if_they_fit_and_nothing_changes(rec, monkeypatch, statements, method):
    def fitted():
        statements.clear()
        rec.fit(method)
        return predicted(rec), any("as item_pairs" in sql for sql in statements)

    loaded(rec, 20, users=45, items=31, density=0.6)
    whole, _ = fitted()
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 400)
    for kept_per_row, fits in ((36, True), (1, False)):
        monkeypatch.setattr("sqlrec.execution.symmetry._KEPT_PAIRS_PER_BLOCK_ROW", kept_per_row)
        found, is_halved = fitted()
        assert_close(found, whole)
        assert is_halved == fits


def test_sparse_items_pairs_are_summed_once_where_lone_raters_do_not_count(rec, monkeypatch, statements):
    def fitted():
        statements.clear()
        rec.fit("blend", factors=0, min_overlap=2)
        neighbours = rows(rec, "from rec.item_neighbours order by item_id, rank")
        return predicted(rec), neighbours, any("as item_pairs" in sql for sql in statements)

    loaded(rec, 21, users=60, items=50, density=0.15)
    whole, neighbours, was_halved = fitted()
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 400)
    found, found_neighbours, is_halved = fitted()
    assert is_halved and not was_halved and neighbours
    assert_close(found, whole)
    assert_same(found_neighbours, neighbours)
