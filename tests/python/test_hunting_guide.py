"""The guide's commands print what the guide shows. A line of `...` stands for any lines."""

import os
import pathlib
import re
import subprocess

ROOT = pathlib.Path(__file__).parents[2]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)


def test_the_guide_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(pathlib.Path(os.environ["ASCSIM_BIN"]).parent), prepend=os.pathsep)
    output, shown = "", 0
    for file, language, text in BLOCK.findall((ROOT / "docs/guide/hunting.md").read_text()):
        if file:
            (tmp_path / file).write_text(text)
        elif language == "python":
            exec(text, {})
        elif language == "sh":
            output = subprocess.run(["bash", "-c", f"exec 2>&1\n{text}"], capture_output=True, text=True).stdout
            output = output.replace(f"{tmp_path}/", "")
        else:
            for part in text.split("...\n"):
                assert part in output
            shown += 1
    assert shown == 4
