"""Runs a page's commands. `python -m tests.promises.transcripts` writes what they print into the pages."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.helpers import ROOT

GUIDES = ["README.md", *(f"docs/{name}.md" for name in ("shop", "fit", "mailing", "unattended", "tutorial"))]
# A command, and what the page says that it prints. The line that installs sqlrec is not run.
_LINES = r"((?:(?!```).*\n)*)"
_EXAMPLE = re.compile(rf"^```sh\n(?:pip .*\n)?{_LINES}```\n(?:\n```text\n{_LINES}```\n)?", re.MULTILINE)
_PROGRESS = re.compile(r"^.*(% of the fit\)|: \d+ of \d+)\n", re.MULTILINE)
_TABLE = re.compile(r"^(?P<names>.+)\n(?P<rule>-+(?:  -+)+)\n(?:.*  .*\n)*", re.MULTILINE)
_TIMES = ("seconds", "fitted_at", "refreshed_at")
_END = "-- The example ends here.\n"


def examples(name):
    return list(_EXAMPLE.finditer((ROOT / name).read_text("utf-8")))


def shell(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["bash", "-ec", f"exec 2>&1\n{script}"],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    return _PROGRESS.sub("", run.stdout)


def printed(name):
    """By each of the page's examples, in the current folder."""
    return shell("".join(f"{each[1]}printf -- '{_END}'\n" for each in examples(name))).split(_END)[:-1]


def comparable(output):
    """Without what differs between two runs: their times, and the last digits of a sum in another order."""
    output = re.sub(rf"(?m)^({'|'.join(_TIMES)}|days_without_data) .*|\d+ days ago", "", output)
    output = re.sub(r"\d+\.\d{10,}", lambda number: f"{float(number[0]):.7f}", output)
    return _TABLE.sub(_without_times, output)


def _without_times(table):
    """The rule under the names says where each column stands."""
    columns = [slice(*dashes.span()) for dashes in re.finditer("-+", table["rule"])]
    kept = [column for column in columns if table["names"][column].strip() not in _TIMES]
    return "".join(
        "  ".join(line[column] for column in kept).rstrip() + "\n" for line in table[0].splitlines()
    )


def rewrite(name):
    text = (ROOT / name).read_text("utf-8")
    for example, output in reversed(list(zip(examples(name), printed(name), strict=True))):
        if example[2] is not None:
            text = text[: example.start(2)] + output + text[example.end(2) :]
    (ROOT / name).write_text(text, "utf-8")


if __name__ == "__main__":
    for guide in sys.argv[1:] or GUIDES:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            rewrite(guide)
