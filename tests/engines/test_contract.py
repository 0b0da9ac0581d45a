"""What holds for every method on every engine."""

import pytest

import sqlrec
from sqlrec.schema.public import MODEL
from tests.helpers import (
    also_on_spark,
    assert_same,
    frame,
    frame_of,
    parameters,
    random_matrix,
    rows,
    stored,
    tuples,
)

RATINGS = frame_of(random_matrix(1, users=40, items=24))


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("baseline", {"ranker": "cooccurrence"}),
        ("knn", {"orientation": "item", "similarity": "pearson", "k": 4}),
        ("ebcr", {"k": 4, "prior_overlap": 5, "max_raters": 15}),
        ("user-relevance", {"projection": "none", "user_bandwidth2": 0.02, "neighbours": 5}),
        (
            "item-relevance",
            {"window": "triangular", "item_bandwidth2": 1.5, "ranker": "ease", "ease_items": 15},
        ),
        ("unified", {"neighbours": 5}),
        ("fusion", {"neighbours": 5}),
        ("blend", {"user_neighbours": 5}),
        ("svd++", {"factors": 2, "passes": 4}),
        ("aspect", {"classes": 2, "passes": 2}),
        ("fmm", {"classes": 2, "item_classes": 2, "passes": 2}),
        ("cbcf", {"clusters": 3, "passes": 1}),
        ("scbpcc", {"clusters": 3, "passes": 1, "neighbours": 5}),
        ("diagnosis", {}),
    ],
)
def test_every_engine_gives_the_same_answers(anywhere, rec, method, options):
    for each in (anywhere, rec):
        each.load(RATINGS)
        each.fit(method, **options)
    assert parameters(anywhere) == pytest.approx(parameters(rec), abs=1e-9)
    for query in (
        "select * from rec.predictions order by user_id, item_id",
        "select * from rec.recommendations where user_id = 'u007' order by rank",
        "select * from rec.user_neighbours where user_id = 'u007' order by rank",
        "select item_id, sum(contribution), count(*) from rec.explanations "
        "where user_id = 'u007' group by 1 order by 1",
    ):
        assert_same(rows(anywhere, query), rows(rec, query))


def test_every_command_and_relation_agrees(anywhere, rec, as_shipped):
    for each in (anywhere, rec):
        each.load(RATINGS)
        each.load_items(RATINGS[["item"]].drop_duplicates().assign(title="It's \\ ${x} 100%", year=range(24)))
        each.fit(store_top=2)
    for ask in (
        lambda each: each.predict(pairs=[("u003", "i001"), ("nobody", "i001"), ("u003", "nothing")]),
        lambda each: each.recommend("u003", "nobody", n=3, where="year > 4"),
        lambda each: each.recommend("u003", "u004", n=20),  # More than a shortlist can settle.
        lambda each: each.recommend("u003", "u004", n=3, group="least-misery"),
        lambda each: each.similar("i002"),
        lambda each: each.explain("u003", "i001", ranking=True),
        lambda each: rows(each, "select * from rec.top_recommendations order by user_id, rank"),
        lambda each: rows(each, "select * from rec.popular_items order by rank"),
        lambda each: rows(each, "select * from rec.concordance where user_id = 'u001' order by other_id"),
    ):
        assert_same(ask(anywhere), ask(rec))
    for name, relation in MODEL.items():
        assert rows(anywhere, f"select * from rec.{name} limit 0").columns == tuple(relation.columns)


@pytest.mark.parametrize("split", [{"folds": 2}, {"given": 5, "item_ratings_below": 9}])
def test_every_engine_cuts_and_marks_alike(anywhere, rec, split):
    found = []
    for each in (anywhere, rec):
        each.load(RATINGS)
        found.append([row[:-1] for row in each.compare("baseline", "knn --k 5", **split)])
    assert_same(*found)


def test_inserts_are_live_and_refresh_and_forget_follow(anywhere, rec):
    for each in (anywhere, rec):
        each.load(RATINGS)
        each.fit(store_top=3)
        rows(
            each,
            "insert into rec.ratings (user_id, item_id, rating) "
            "values ('new', 'i001', 5), ('u002', 'i002', 1)",
        )
    live = "select * from rec.recommendations where user_id = 'new' order by rank"
    assert len(rows(anywhere, live)) == 23
    assert anywhere.info()[0].changed_users == anywhere.refresh()[0].refreshed_users == 2
    rec.refresh()
    for query in (live, "select * from rec.top_recommendations order by user_id, rank"):
        assert_same(rows(anywhere, query), rows(rec, query))
    assert anywhere.forget("new")[0].ratings_removed == 1
    assert tuples(anywhere, "select count(*) from rec.top_recommendations where user_id = 'new'") == [(0,)]


@also_on_spark
def test_loading_again_replaces_pairs_and_keeps_text(anywhere):
    odd = "o'b\\r\"i;en ${x} %s é"
    anywhere.load(frame((odd, "1", 2), ("b", "1", 3)))
    counts = anywhere.load(frame((odd, "1", 5), ("b", "2", 4)))[0]
    assert (counts.added, counts.replaced) == (1, 1)
    assert stored(anywhere) == [("b", "1", 3), ("b", "2", 4), (odd, "1", 5)]
    anywhere.fit("baseline")
    assert anywhere.predict(odd, "1")[0].rating == 5


@pytest.fixture
def reviews(anywhere, engine, schema):
    """A table of the user's own, with awkward names, integer ids, a repeated pair and NULLs."""
    quote = anywhere._engine.dialect.quote
    anywhere.sql(f"create schema {schema}_shop")
    table, columns = f"{schema}_shop.reviews", ", ".join(map(quote, ["Customer No", "order", "Stars", "at"]))
    values = "(10, 1, 5, 100), (10, 1, 2, 200), (9, 1, 4, 100), (9, 2, 4, 100)"
    values += ", (8, 2, null, 100), (null, 2, 1, 100)"
    using = anywhere._engine.dialect.table_format
    anywhere.sql(f"create table {table}{using} as select * from (values {values}) as t ({columns})")
    return table


COLUMNS = {"user": "Customer No", "item": "order", "rating": "Stars", "time": "at"}


def test_link_reads_in_place_and_results_stay_inside(anywhere, reviews, schema, capsys):
    anywhere.sql(f"create view {schema}_shop.products as select 2 as sku, 'Kettle' as name")
    counts = anywhere.link(reviews, items=f"{schema}_shop.products", **COLUMNS)[0]
    assert (counts.ratings, counts.repeated_rows, counts.unusable_rows) == (3, 1, 2)
    assert "2 rows with a NULL" in capsys.readouterr().err
    anywhere.fit("baseline")
    assert tuples(anywhere, "select rating from rec.current_ratings where user_id = 10") == [(2,)]
    assert tuples(anywhere, "select item_id, title from rec.recommendations where user_id = 10") == [
        (2, "Kettle")
    ]

    anywhere.recommend(all=True, into=f"{schema}_shop.picks")
    with pytest.raises(sqlrec.StateError, match="--replace"):
        anywhere.recommend(all=True, into=f"{schema}_shop.picks")
    anywhere.recommend(all=True, into=f"{schema}_shop.picks", replace=True)
    assert [row[:2] for row in anywhere.predict(pairs=f"{schema}_shop.picks")] == [(10, 2)]
    for write in (
        lambda: anywhere.load(RATINGS),
        lambda: anywhere.recommend(all=True, into=reviews, replace=True),
    ):
        with pytest.raises(sqlrec.StateError):
            write()
    anywhere.drop(all=True)
    assert tuples(anywhere, f"select count(*) from {reviews}") == [(6,)]


def test_a_snapshot_survives_its_source_being_rebuilt(anywhere, reviews, schema):
    anywhere.link(reviews, snapshot=True, **COLUMNS)
    anywhere.fit("baseline")
    using = anywhere._engine.dialect.table_format
    anywhere.sql(f"create table {schema}_shop.kept{using} as select * from {reviews}")
    anywhere.sql(f"drop table {reviews}")
    assert len(anywhere.recommend(10)) == 1
    anywhere.sql(
        f"create table {reviews}{using} as select * from {schema}_shop.kept union all select 7, 1, 3, 300"
    )
    assert anywhere.fit()[0].users == 3


def test_dropping_one_model_leaves_the_other_and_the_ratings(anywhere, target, schema):
    anywhere.load(RATINGS)
    anywhere.fit("baseline")
    with sqlrec.connect(target, f"{schema}_second") as second:
        second.link(f"{schema}.ratings")
        second.fit("baseline", user_reg=1)
        assert second.predict("u001", "i001")[0].prediction != anywhere.predict("u001", "i001")[0].prediction
        anywhere.drop()
        assert second.recommend("u001", n=1)[0].basis == "baseline"
        second.drop(all=True)
    assert len(stored(anywhere)) == len(RATINGS)


def test_a_users_view_survives_a_change_of_method(anywhere):
    anywhere.load(RATINGS)
    anywhere.fit("baseline")
    rows(anywhere, "create view rec.mine as select basis from rec.predictions where user_id = 'u001'")
    anywhere.fit("knn", keep=0)
    assert ("neighbours",) in tuples(anywhere, "select * from rec.mine")
    assert not [name for name in anywhere._engine.relations() if name.startswith("sqlrec_1_")]


@pytest.mark.parametrize("name", ["ratings", "predictions", "model"])
def test_a_relation_that_sqlrec_did_not_create_is_left_alone(anywhere, schema, name):
    anywhere.sql(f"create schema {schema}")
    anywhere.sql(f"create view {schema}.{name} as select 42 as mine")
    with pytest.raises(sqlrec.StateError, match="did not create it"):
        anywhere.load(RATINGS)
        anywhere.fit("baseline")
    if name != "ratings":
        anywhere.drop(all=True)
    assert tuples(anywhere, f"select * from rec.{name}") == [(42,)]


@also_on_spark
def test_a_second_writer_is_refused(anywhere, target, schema):
    anywhere.load(RATINGS)
    refusal = pytest.raises(sqlrec.StateError, match="Another sqlrec command")
    with anywhere._engine.lock(), sqlrec.connect(target, schema) as other, refusal:
        other.fit("baseline")
    assert anywhere.fit("baseline")[0].fit_id == 1
