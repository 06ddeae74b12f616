"""Runs the `sh` and `python` blocks of the README and the docs, in order, in a new folder for each page.

A comment on the line before a block changes that: `<!-- file: NAME -->` writes the block to a file, and
`<!-- not run: REASON -->` leaves it out. A command that must fail ends in `# exits with N`. If examples/PAGE.sh exists,
it runs first, and makes the files that the page takes for granted.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

import pytest
from launching import ROOT

import ascsim

BLOCK = re.compile(r"^(?:<!-- (file|not run): ([^\n]+?) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
FAILING = re.compile(r"^(.+?)\s+# exits with (\d)\b.*", re.M)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def run_shell(script):
    script = FAILING.sub(r"status=0; \1 || status=$?; [ $status = \2 ]", script.replace("\\\n", " "))
    done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if page.exists()], ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    blocks = [block for block in BLOCK.findall(page.read_text()) if block[0] != "not run"]
    program = pathlib.Path(os.environ["ASCSIM_BIN"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    # What pip would have arranged.
    monkeypatch.setenv("PYTHONPATH", str(pathlib.Path(ascsim.__file__).parents[1]))
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p ascsim.pytest_plugin")
    monkeypatch.setenv("SOURCE", str(ROOT))
    (tmp_path / "build").mkdir()
    (tmp_path / "build/bin").symlink_to(program.parent)
    if any("golden_data" in text for *_, text in blocks):
        shutil.copytree(ROOT / "golden_data", "golden_data")
    for marker, file, _, text in blocks:
        if marker == "file":
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(text)
    setup = ROOT / "tests/python/examples" / f"{page.stem}.sh"
    if setup.exists():
        run_shell(setup.read_text())

    names = {"__name__": "example"}
    for _, _, language, text in (block for block in blocks if block[0] != "file"):
        if language == "sh":
            run_shell(text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
