import os
import subprocess
import sys
from pathlib import Path

from tests.export.dbt_project import Project
from tests.helpers import ROOT, frame_of, random_matrix


def test_the_installed_wheel_runs_the_main_job_away_from_the_checkout():
    site = Path("site").resolve()

    def run(*command, **options):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *command], env=environment, text=True, **options)

    run("-m", "hatchling", "build", "--target", "wheel", "--directory", site.parent, cwd=ROOT)
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *Path().glob("*.whl"))
    assert run("-c", "import sqlrec; print(sqlrec.__file__)").startswith(str(site))

    frame_of(random_matrix(1)).to_csv("ratings.csv", index=False)
    for command in ("load ratings.csv", "fit", "report report.html", "export package --dbt"):
        run(site / "bin/sqlrec", *command.split())
    assert "because you rated" in run(site / "bin/sqlrec", "recommend", "--all")

    project = Project()
    project.seed(ratings=frame_of(random_matrix(1)).set_axis(["user_id", "item_id", "rating"], axis=1))
    project.build()
    assert len({row[0] for row in project.lists()}) == 14
