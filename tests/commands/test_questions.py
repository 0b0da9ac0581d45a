"""A shop's questions and rules, of ratings and of events alike."""

import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests.helpers import assert_same, cli, grid, real, rows, tuples
from tests.shop import ITEMS, START, orders, stocked

ORDERS = orders()
RATINGS = (
    ORDERS.drop_duplicates(["user", "item"])
    .assign(rating=lambda lines: 1 + lines.index * 7 % 5)
    .drop(columns="basket")
)
BARRED = [*zip(ORDERS.user[:150], ORDERS.item.sample(150, random_state=0), strict=True), ("nobody", "i03")]
RULES = {"where": "margin > 0", "boost": "1 + 9 * margin", "exclude": "barred", "at_most": 2}


@pytest.fixture(scope="module", params=["next", "trending", "ease", "blend", "ebcr"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def fitted_file(method, tmp_path_factory):
    path = tmp_path_factory.mktemp(method) / "fitted.duckdb"
    with sqlrec.connect(path, threads=1) as rec:
        rec.load(RATINGS) if method in ("blend", "ebcr") else rec.load_events(ORDERS)
        rec.load_items(ITEMS)
        rec.sql(
            'create table barred as from (values {}) as t ("user", item)'.format(", ".join(map(str, BARRED)))
        )
        rec.fit(method)
    return path


@pytest.fixture
def fitted(fitted_file):
    """A copy of the one fit of that method."""
    with sqlrec.connect(shutil.copy(fitted_file, "copy.duckdb"), threads=1) as rec:
        yield rec


def greedy(ranking, n, where=None, boost=None, exclude=None, at_most=None, per=None):
    found = ranking.merge(ITEMS, left_on="item_id", right_on="item")
    found = found[found.margin > 0] if where else found
    if exclude:
        found = found[~(found.user_id + found.item).isin(map("".join, BARRED))]
    found = found.assign(score=found.score * (1 + 9 * found.margin if boost else 1))
    found = found.assign(order=found.score.map(lambda score: float(f"{score:.10g}")))
    for user, own in found.sort_values(["order", "item"], ascending=[False, True]).groupby("user_id"):
        shelves, taken = Counter(), 0
        for row in own.itertuples():
            shelves[row.shelf] += 1
            if taken < n and not (at_most and row.shelf == row.shelf and shelves[row.shelf] > at_most):
                taken += 1
                yield user, taken, row.item, row.score


@grid("seed", range(3), quick=[0])
def test_any_mix_of_rules_gives_a_greedy_pass_over_the_full_ranking(fitted, method, seed):
    def places(result):
        return sorted((row.user_id, row.rank, row.item_id, row.score) for row in result)

    draw = np.random.default_rng([seed, len(method)])
    rules = {name: value for name, value in RULES.items() if not seed or draw.random() < 0.6}
    rules |= {"per": "shelf"} if "at_most" in rules else {}
    everybody, n = [*ORDERS.user.unique(), "nobody"], int(draw.integers(1, 9))
    expected = sorted(greedy(fitted.recommend(everybody, n=99).to_pandas(), n, **rules))
    assert_same(places(fitted.recommend(everybody, n=n, **rules)), expected)
    fitted.fit(store_top=n, **rules)
    assert_same(places(fitted.recommend(everybody, n=n)), expected)
    for view in ("recommendations", "top_recommendations"):
        assert_same(
            places(rows(fitted, f"select * from rec.{view} where rank <= {n}")),
            [row for row in expected if row[0] != "nobody"],
        )


def test_an_item_that_goes_out_of_stock_leaves_the_live_lists_at_once(fitted, method):
    fitted.fit(where="margin >= 0", store_top=3)
    best = fitted.recommend("u01")[0].item_id
    fitted.sql(f"update rec.items set margin = -1 where item_id = '{best}'")
    views = dict.fromkeys(("recommendations", "popular_items", "trending_items"), "item_id")
    for view, column in (views | dict.fromkeys(("items_together", "item_neighbours"), "other_id")).items():
        assert tuples(fitted, f"select count(*) > 0, count_if({column} = '{best}') from rec.{view}") == [
            (True, 0)
        ], view
    fitted.refresh()
    assert not tuples(fitted, f"select 1 from rec.top_recommendations where item_id = '{best}'")
    for found in (
        fitted.similar("i01", where="shelf = 2"),
        fitted.together("i01", where="shelf = 2"),
        fitted.trending(where="shelf = 2"),
    ):
        assert {int(row[2 if "lift" in found.columns else 1][1:]) % 4 for row in found} == {2}


def test_a_basket_is_a_user_with_that_history(fitted, method):
    before, found = fitted._engine.relations(), fitted.recommend(basket=["i05", "i17"])
    # A basket's items are taken a second apart, and `next` reads how long ago.
    history = pd.DataFrame(
        {"user": "z", "item": ["i05", "i17"], "time": [START, START + pd.Timedelta(seconds=1)]}
    )
    fitted.load(history.assign(rating=5)) if method in ("blend", "ebcr") else fitted.load_events(history)
    assert_same([row[1:] for row in found], [row[1:] for row in fitted.recommend("z", offer="new")])
    assert len(found) == 10 and fitted._engine.relations() == before


def test_an_audience_is_a_sort_of_every_users_score(fitted, method):
    table, number = ("ratings", "rating") if method in ("blend", "ebcr") else ("events", "quantity")
    fitted.sql(
        f"insert into rec.{table} (user_id, item_id, {number}) values ('u01', 'i07', 5), ('new', 'i06', 5)"
    )
    every = "select user_id, score, reason from rec.recommendations where item_id = 'i08'"
    every += " order by round(score, 11) desc, user_id"
    assert_same([row[1:4] for row in fitted.audience("i08", n=30)], tuples(fitted, every)[:30])


def test_a_segment_comes_from_a_table_or_a_file(fitted, method):
    Path("vip.csv").write_text("Customer ID\nu07\nnobody\nu03\nu07\n")
    fitted.sql("create table vip as from 'vip.csv'")
    for source in ("vip.csv", "vip"):
        assert_same(fitted.recommend(users=source, n=2), fitted.recommend("u07", "nobody", "u03", n=2))


def test_no_reason_cites_a_disliked_item(rec):
    rec.load(RATINGS)
    for method in ("blend", "knn --orientation item", "baseline --ranker next"):
        rec.fit(method)
        cited = (
            rec.recommend(all=True)
            .to_pandas()
            .merge(RATINGS, left_on=["user_id", "via_item_id"], right_on=["user", "item"])
        )
        assert set(cited.rating) == {4, 5}


def test_together_equals_an_independent_count_on_online_retail(rec):
    path = real("online-retail/invoices.csv.gz")
    rec.load_events(path)
    rec.fit("popular", store_top=0)
    lines = pd.read_csv(path, dtype={"InvoiceNo": str, "StockCode": str})
    is_kept = (
        lines.groupby(["CustomerID", "StockCode"]).Quantity.transform("sum") > 0
    ) | lines.CustomerID.isna()
    baskets = lines[is_kept & (lines.Quantity > 0)].groupby("StockCode").InvoiceNo.agg(set)
    everywhere, found = len(set().union(*baskets)), rec.together("22423", n=20)
    for row in found:
        both, one, other = (
            len(baskets["22423"] & baskets[row.other_id]),
            len(baskets["22423"]),
            len(baskets[row.other_id]),
        )
        assert row[4:] == pytest.approx((both, both / one, both / one / (other / everywhere)))
    assert_same(
        found, rows(rec, "from rec.items_together where item_id = '22423' and rank <= 20 order by rank")
    )
    assert tuples(
        rec, "select avg((other_id in ('POST', 'DOT'))::int) < 0.1 from rec.items_together where rank = 1"
    ) == [(True,)]


@pytest.mark.parametrize("command", ["recommend u01", "fit"])
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--at-most 1 --per aisle", "--per names 'aisle', but the items' columns are: item_id, title"),
        ("--at-most 1", "go together"),
        ("--boost margin-0.5", "--boost must be 0 or more, but is not for the item i"),
        ("--boost shelf", "negative or NULL"),
        ("--boost profit", "--boost must be a SQL number"),
        ("--where stock>0", "--where must be a SQL condition"),
        ("--where margin>9", "No item passes --where"),
        ("--exclude nowhere", "no table or view nowhere"),
    ],
)
def test_a_faulty_rule_gets_a_clear_message(command, options, complaint):
    with sqlrec.connect() as rec:
        stocked(rec, method="popular")
    status = 1 if "nowhere" in options else 0 if ">9" in options and command != "fit" else 2
    assert complaint in cli(*command.split(), *options.split(), status=status).stderr


def test_a_basket_needs_no_writing_and_names_an_unknown_item():
    with sqlrec.connect() as rec:
        stocked(rec)
        rec.load_items(ITEMS.assign(title="=1+'1' <b>"))
    with sqlrec.connect(read_only=True) as rec:
        assert rec.recommend(basket="i01")[0].reason.count("=1+'1' <b>") == 1
    assert "knows no item 'nope'" in cli("recommend", "--basket", "i01", "--basket", "nope", status=1).stderr


def test_a_view_is_never_called_a_purchase_and_a_basket_counts_as_had(rec):
    stocked(
        rec,
        ORDERS.assign(kind=["view", "purchase"] * (len(ORDERS) // 2) + ["view"] * (len(ORDERS) % 2)),
        goal="purchase",
    )
    bought = tuples(rec, "select user_id, item_id from rec.events where kind = 'purchase'")
    assert {
        (row.user_id, row.via_item_id) for row in rec.recommend(all=True) if "bought" in row.reason
    } <= set(bought)
    assert not {"i01", "i02"} & {
        row.item_id for row in rec.recommend(basket=["i01", "i02"], offer="new", n=99)
    }


def test_what_would_break_a_stored_rule_is_refused_or_named(rec):
    rec.sql("create table barred as select 'u01' as user_id, 'i01' as item_id")
    stocked(rec, boost="1 + margin / 2", exclude="barred")
    with pytest.raises(sqlrec.InputError, match=r"stored rules\. Nothing was changed"):
        rec.load_items(ITEMS[:1].assign(margin="n/a"))
    assert rec.recommend("u01")
    rec.sql("drop table barred")
    with pytest.raises(sqlrec.StateError, match="--exclude names cannot be read"):
        rec.recommend("u01")
    rec.forget("u01")
    assert not tuples(rec, "select 1 from rec.top_recommendations where user_id = 'u01'")
