"""What a PostgreSQL team relies on beyond the shared contract."""

import json
import threading
import uuid

import pytest
import sqlalchemy

import sqlrec
from benchmarks.generator import generate
from tests.helpers import cli, frame_of, grid, random_matrix, rows, tuples

RATINGS = frame_of(random_matrix(1))


@pytest.fixture
def admin(postgres_url, schema):
    with sqlrec.connect(postgres_url, schema) as recommender:
        yield recommender


def test_an_ordinary_role_fits_and_its_grants_outlive_a_change_of_method(admin, postgres_url, schema):
    owner, reader, shop = f"{schema}_owner", f"{schema}_reader", f"{schema}_shop"
    ids = [uuid.UUID(int=number) for number in range(10, 14)]
    admin.sql(f"""
        create role {owner} login password 'pw'; create role {reader} login password 'pw';
        create schema {schema} authorization {owner}; create schema {shop};
        create table {shop}.reviews ("user" uuid, sku int, stars numeric);
        insert into {shop}.reviews values ('{ids[0]}', 1, 5), ('{ids[0]}', 2, 1), ('{ids[1]}', 1, 4),
            ('{ids[1]}', 3, 2), ('{ids[2]}', 2, 3);
        grant usage on schema {shop} to {owner}; grant select on {shop}.reviews to {owner}""")
    owning, reading = (postgres_url.replace("admin:admin-secret", f"{role}:pw") for role in (owner, reader))
    with sqlrec.connect(owning, schema) as rec, sqlrec.connect(reading, schema) as dashboard:
        rec.link(f"{shop}.reviews")
        rec.fit("baseline")
        rec.sql(f"grant usage on schema {schema} to {reader}")
        rec.sql(f"grant select on {schema}.recommendations, {schema}.top_recommendations to {reader}")
        rec.fit("blend", store_top=2)
        for view in ("recommendations", "top_recommendations"):
            query = f"select user_id, item_id from rec.{view} where user_id = '{ids[0]}'"
            assert tuples(dashboard, query) == [(ids[0], 3)]
        assert rec.recommend(ids[0])[0].item_id == 3
        assert rec.predict(str(ids[0]).upper(), 1)[0].rating == 5
        assert rec.recommend(ids[3])[0].basis == "unknown_user"


def test_a_reader_sees_the_old_model_or_the_new_throughout_refits(admin, postgres_url, schema):
    query = """select model.method, round(sum(prediction) * 1e6) from rec.predictions cross join rec.model
        where user_id = 'u001' group by 1"""
    admin.load(RATINGS)
    whole = set()
    for method in ("baseline", "knn"):
        admin.fit(method)
        whole |= set(tuples(admin, query))
    seen, done = set(), threading.Event()

    def read():
        with sqlrec.connect(postgres_url, schema) as reader:
            while not done.is_set():
                try:
                    seen.update(tuples(reader, query) or ["nothing"])
                except sqlrec.DatabaseError as error:
                    seen.add(str(error))

    thread = threading.Thread(target=read)
    thread.start()
    try:
        for method in ("baseline", "knn") * 3:
            admin.fit(method)
    finally:
        done.set()
        thread.join()
    assert seen == whole


def scans(node):
    if "Relation Name" in node:
        yield node
    for child in node.get("Plans", []):
        yield from scans(child)


@grid("method", ["blend", "ebcr"], quick=["ebcr"])
def test_one_users_recommendations_are_read_by_index(admin, schema, method):
    # Many small communities, so that one user's work is a sliver of everyone's.
    ratings = generate(30_000).eval("item = item % 30 + user * 30").eval("user = user * 20 + index % 20")
    admin.load(ratings)
    admin.fit(method, ease_items=100)
    query = (
        "explain (analyze, format json) select * from rec.recommendations where user_id = '20' and rank <= 10"
    )
    plan = rows(admin, query)[0][0][0]["Plan"]
    of_users = [
        scan
        for scan in scans(plan)
        if scan["Relation Name"].endswith(("ratings", "user_profiles", "user_links"))
    ]
    assert of_users
    assert not [scan for scan in of_users if scan["Node Type"] == "Seq Scan"], json.dumps(plan)
    assert max(scan["Actual Rows"] * scan["Actual Loops"] for scan in of_users) <= 100


def test_a_callers_engine_keeps_its_settings(postgres_url, schema):
    engine = sqlalchemy.create_engine(postgres_url.replace("://", "+psycopg://"), pool_size=1)

    def settings():
        with engine.connect() as connection:
            return connection.exec_driver_sql("select current_setting('work_mem'), current_schema()").all()

    before = settings()
    with sqlrec.connect(engine, schema) as rec:
        assert rec.load(RATINGS)[0].added == len(RATINGS)
    assert settings() == before
    engine.dispose()


@pytest.mark.parametrize("password", ["wrong-hunter2", "hun@ter2", "hun/ter2", "hun:ter2"])
def test_a_password_is_never_shown(postgres_url, password):
    url = postgres_url.replace("admin-secret", password)
    with pytest.raises(sqlrec.SqlrecError) as refusal:
        sqlrec.connect(url)
    assert "ter2" not in str(refusal.value)


def test_the_demo_does_not_repeat_the_url(postgres_url, schema):
    said = cli("demo", "--db", postgres_url, "--schema", schema).output
    assert "because you rated" in said
    assert "admin-secret" not in said


def test_relations_and_columns_carry_comments(admin, schema):
    admin.load(RATINGS)
    admin.fit("baseline")
    view = f"'{schema}.predictions'::regclass"
    assert all(admin.sql(f"select obj_description({view}), col_description({view}, 3)")[0])
