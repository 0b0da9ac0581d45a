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
    """Without the times that a command took, or at which it ran. In a table, they move every column."""
    output = re.sub(r"(?m)^(seconds|fitted_at|refreshed_at|days_without_data) .*|\d+ days ago", "", output)
    if re.search(r"  (seconds|fitted_at)\b", output):
        return re.sub(r"[-\d:. ]+", " ", output)
    return output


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
