"""Runs the `sh` and `python` blocks of the README and the docs, in order, in a new folder for each page.

A comment on the line before a block changes that: `<!-- file: NAME -->` writes the block to a file, and
`<!-- not run: REASON -->` leaves it out. After `<!-- output -->`, it holds lines that the last `sh` block must have
printed. A command that must fail ends in `# exits with N`. If examples/PAGE.sh exists, it runs first, and makes the
files that the page takes for granted.

A translation has the blocks of its English page, which test_translations.py proves. So they run once, for both.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

import pytest
from pages import BLOCK, PAGES, ROOT, TRANSLATIONS

import ascsim

FAILING = re.compile(r"^(.+?)\s+# exits with (\d)\b.*", re.M)


def run_shell(script):
    script = FAILING.sub(r"status=0; \1 || status=$?; [ $status = \2 ]", script.replace("\\\n", " "))
    done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return (done.stdout + done.stderr).replace(os.getcwd() + "/", "")


@pytest.mark.parametrize("page", [page for page in PAGES if page not in TRANSLATIONS], ids=lambda page: page.stem)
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
    printed = ""
    for marker, _, language, text in (block for block in blocks if block[0] != "file"):
        if marker == "output":
            assert "\n" + text in "\n" + printed
        elif language == "sh":
            printed = run_shell(text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
