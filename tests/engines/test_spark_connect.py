from tests.helpers import EXHAUSTIVE, ON_SPARK, cli, frame_of, random_matrix

pytestmark = ON_SPARK


@EXHAUSTIVE
def test_the_command_line_works_through_spark_connect(spark, schema):
    frame_of(random_matrix(1)).to_csv("ratings.csv", index=False)
    answers = []
    for db in (spark[1], "sqlrec.duckdb"):
        for command in ("load ratings.csv", "fit --method ebcr", "recommend u003 -n 3"):
            said = cli(*command.split(), "--db", db, "--schema", schema).stdout
        answers.append(said)
    assert "u003" in answers[0]
    assert answers[0] == answers[1]
