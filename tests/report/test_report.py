import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.helpers import frame, frame_of, random_matrix, skip_unless
from tests.shop import orders

RATINGS = frame_of(random_matrix(1, users=40, items=24))
TRAP = "</td><script>document.title = 'run'</script><img src=x> & \"é\""
# Appended to a copy of the page that is freed of its content policy, so that escaping alone is on trial.
PROBE = """<script>onload = () => document.body.dataset.found = [
    document.title == 'run',
    [...document.images].every(image => image.naturalWidth > 0),
    document.body.scrollWidth <= document.body.clientWidth,
]</script>"""


def charts(rec):
    rec.report("report.html")
    return re.findall(r'alt="([^"]+)"', Path("report.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("method", "chart"),
    [
        ("ebcr", "How shrinkage moves the ratios"),
        ("unified", "EM&#x27;s bandwidths"),
        ("fusion", "The long tail"),
    ],
)
def test_each_method_shows_what_it_fitted(rec, method, chart):
    rec.load(RATINGS)
    rec.fit(method)
    assert {chart, "Error by how much the item is known"} <= set(charts(rec))


def test_every_engine_reports(anywhere):
    anywhere.load(RATINGS)
    anywhere.fit("baseline")
    assert len(charts(anywhere)) == 4
    anywhere.fit()
    anywhere.recommend(all=True, campaign="spring", holdout=0.5)
    assert charts(anywhere)[4:] == ["Rows, fit by fit"]
    assert "too early" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("ratings", [frame(("a", "x", 3)), RATINGS.assign(rating=1)])
def test_next_to_nothing_still_makes_a_page(rec, ratings):
    rec.load(ratings)
    rec.fit()
    assert "How people rate" in charts(rec)


@pytest.mark.parametrize("width", [1200, 340])
@pytest.mark.parametrize("data", ["ratings", "events"])
def test_a_browser_draws_every_chart_and_keeps_titles_as_text(rec, tmp_path, width, data):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    skip_unless(browser, "Chromium is not installed")
    log = RATINGS if data == "ratings" else orders()
    (rec.load if data == "ratings" else rec.load_events)(log.assign(user=log.user + TRAP))
    rec.load_items(log[["item"]].drop_duplicates().assign(title=TRAP + "w" * 200))
    rec.fit("popular", keep=0)
    rec.fit("next" if data == "events" else "blend")
    rec.recommend(all=True, campaign=TRAP + "w" * 80, holdout=0.5, at="2024-02-15")
    expected = {
        "ratings": {"What the blend listens to", "Do the 80% intervals hold?", "How people rate"},
        "events": {
            "Activity over time",
            "Against the plain lists",
            "What each signal contributes",
            "The effect over time",
        },
    }
    assert set(charts(rec)) & (expected["ratings"] | expected["events"]) == expected[data]
    page = Path("report.html").read_text("utf-8")
    assert "://" not in page and "1: popular<" in page and " to tell " in page
    unguarded = re.sub("<meta http-equiv[^>]+>", f"<style>html {{ width: {width}px }}</style>", page)
    Path("probed.html").write_text(unguarded + PROBE, "utf-8")

    flags = "headless dump-dom disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync" + (" no-sandbox" if os.geteuid() == 0 else "")
    command = [browser, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.run(
        [*command, (tmp_path / "probed.html").as_uri()], capture_output=True, text=True
    ).stdout
    assert 'data-found="false,true,true"' in shown
    assert (
        f"{'because you rated' if data == 'ratings' else 'bought after'} &lt;/td&gt;&lt;script&gt;" in shown
    )


@pytest.mark.parametrize("columns", [["item", "basket"], ["user", "item"]])
def test_events_with_no_users_or_no_times_still_make_a_page(rec, columns):
    rec.load_events(orders()[columns])
    rec.fit()
    assert ("Against the plain lists" in charts(rec)) == ("user" in columns)
