"""A live view does the work of the users whom a query names, however it names them."""

import json

import pytest

from tests.helpers import assert_same, frame_of, random_matrix, rows

RATINGS = frame_of(random_matrix(1, users=400, items=30, density=0.3))
FILTERS = {
    "in": "where user_id in ('u001', 'u200', 'u399')",
    "or": "where user_id = 'u001' or user_id = 'u200' or user_id = 'u399'",
    "join": "join rec.few using (user_id)",
    "subquery": "where user_id in (select user_id from rec.few)",
}


def rows_of_each_step(node):
    if isinstance(node, dict):
        if "scan" not in str(node.get("Node Type", node.get("type"))).lower():
            yield node.get("intermediate_rows", 0) + node.get("Actual Rows", 0) * node.get("Actual Loops", 0)
        node = list(node.values())
    if isinstance(node, list):
        for each in node:
            yield from rows_of_each_step(each)


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
@pytest.mark.parametrize("method", ["blend", "ebcr", "unified --neighbours 5"])
def test_a_few_users_cost_a_few_users_work(anywhere, engine, method):
    def work(query):
        plan = rows(anywhere, f"explain (analyze, format json) {query}")[0][-1]
        return sum(rows_of_each_step(json.loads(plan) if isinstance(plan, str) else plan))

    anywhere.load(RATINGS)
    anywhere.fit(method)
    rows(anywhere, "create table rec.few as select distinct user_id from rec.ratings " + FILTERS["in"])
    rows(anywhere, "analyze rec.few")
    for view in ("recommendations", "predictions", "explanations", "reasons"):
        one = work(f"select * from rec.{view} where user_id = 'u200'")
        for name in list(FILTERS)[: 4 if engine == "postgres" else 2]:
            assert 0 < work(f"select * from rec.{view} {FILTERS[name]}") < 10 * one + 4 * len(RATINGS), (
                view,
                name,
            )
    expected = [row[:5] for row in anywhere.recommend("u001", "u200", "u399", n=99)]
    for condition in FILTERS.values():
        query = (
            f"select user_id, rank, item_id, title, score from rec.recommendations {condition} order by 1, 2"
        )
        assert_same(rows(anywhere, query), expected)
