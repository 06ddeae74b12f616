"""The reports of `ascsim diff`, as their readers see them: a terminal, a JSON or XML parser, and a browser."""

import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import measure
from diffing import PROGRAM, diff, outputs_of
from safetensors.numpy import save_file

MARKUP_NAME = "<img src=x onerror='document.title=1'>\"]]>&amp;{0}</summary><script>document.title=2</script>输出"
CONTROL_NAME = "z\x1b[2J\x07\r\nPASS\u202e\uffff"


@pytest.fixture
def pair(tmp_path):
    """Two archives. Their first tensor has a wrong block in the last quarter of its rows and columns."""
    golden = np.random.default_rng(0).uniform(1, 1.5, (32, 64)).astype("f2")
    device = golden.copy()
    device.view("u2")[24:, 48:] += 40
    device.view("u2")[0, 0] += 1
    save_file({MARKUP_NAME: golden, CONTROL_NAME: golden}, tmp_path / "golden.safetensors")
    save_file({MARKUP_NAME: device, CONTROL_NAME: golden}, tmp_path / "device.safetensors")
    return ["golden.safetensors", "device.safetensors"]


def test_statistics_equal_numpys(tmp_path):
    random = np.random.default_rng(1)
    reference = random.normal(size=(50, 40))
    golden = reference.astype("f2")
    device = (reference * (1 + random.normal(size=reference.shape) / 2000)).astype("f2")
    for name, array in [("reference", reference), ("golden", golden), ("device", device)]:
        np.save(tmp_path / name, array)
    (output,) = outputs_of(
        tmp_path, "golden.npy", "device.npy", "--rtol", "1e-3", "--atol", "1e-5", "--reference", "reference.npy"
    )

    steps = abs(golden.view("i2").astype(int) - device.view("i2"))
    close = np.isclose(device.astype("f8"), golden.astype("f8"), rtol=1e-3, atol=1e-5)
    assert (output["different"], output["beyond"], output["max_ulps"]) == (
        (steps > 0).sum(),
        (~close).sum(),
        steps.max(),
    )
    assert [m["index"] for m in output["first"]] == np.argwhere(~close)[:10].tolist()
    assert [np.float16(m["actual"]) for m in output["first"]] == list(device[~close][:10])
    for bin in output["histogram"][1:]:
        assert bin["count"] == ((steps >= bin["least_ulps"]) & (steps <= bin["most_ulps"])).sum()

    error = device - reference
    ulps = error / 2 ** (np.maximum(np.floor(np.log2(abs(reference))), -14) - 10)
    relative = abs(error) / (abs(reference) + 1e-7)
    wanted = {
        "max_ulps": abs(ulps).max(),
        "mean_ulps": abs(ulps).mean(),
        "bias_ulps": ulps.mean(),
        "rmse": np.sqrt((error**2).mean()),
        "mere": relative.mean(),
        "mare": relative.max(),
    }
    # NumPy sums in another order.
    assert {key: output["accuracy"]["actual"][key] for key in wanted} == pytest.approx(wanted, rel=1e-9)
    assert output["accuracy"]["expected"]["max_ulps"] <= 0.5


def test_names_stay_text_for_terminals_and_parsers(tmp_path, pair):
    odd_file = os.fsdecode(b"\xff<\xe8.safetensors")
    (tmp_path / pair[0]).rename(tmp_path / odd_file)
    result = diff(tmp_path, odd_file, pair[1], "--json", "r.json", "--junit", "r.xml")
    assert result.returncode == 1
    assert result.stdout.startswith("FAIL ") and MARKUP_NAME in result.stdout
    assert all(line.isprintable() for line in result.stdout.split("\n"))

    (case,) = json.loads((tmp_path / "r.json").read_bytes())["cases"]
    assert [output["name"] for output in case["outputs"]] == [MARKUP_NAME, CONTROL_NAME]
    suites = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert (suites.get("tests"), suites.get("failures"), suites.get("errors")) == ("2", "1", "0")
    failed, passed = suites.iter("testcase")
    assert failed.get("name") == MARKUP_NAME
    assert failed.find("failure").get("message").startswith("129 of 2048 elements differ")
    assert passed.find("failure") is None


def test_bad_input_replaces_an_earlier_report(tmp_path, pair):
    (tmp_path / "equal.safetensors").write_bytes((tmp_path / pair[0]).read_bytes())
    assert diff(tmp_path, pair[0], "equal.safetensors", "--junit", "r.xml").returncode == 0
    assert diff(tmp_path, pair[0], "absent.npz", "--junit", "r.xml").returncode == 2
    assert "absent.npz" in ElementTree.parse(tmp_path / "r.xml").find(".//error").get("message")


@pytest.mark.parametrize("no_color, start", [("", b"\x1b[1;31mFAIL"), ("1", b"FAIL")])
def test_a_terminal_gets_colour(tmp_path, pair, no_color, start):
    reader, writer = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([PROGRAM, "diff", *pair, "--list", "0"], cwd=tmp_path, stdout=writer, env=environment, timeout=60)
    os.close(writer)
    assert os.read(reader, 100).startswith(start)
    os.close(reader)


# The report has no script, so a page around it measures how the browser laid it out, at a phone's width.
MEASURING_PAGE = """<iframe src="report.html" width="400" height="900" onload="
  const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const map = page.querySelector('svg').getBoundingClientRect();
  document.querySelector('pre').textContent = JSON.stringify({
    title: page.title,
    name: page.querySelector('h2 b').innerText,
    active: all('script, img, link, iframe, object, [src], [href], [onerror]').length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    cells: all('rect').map((cell) => {
      const box = cell.getBoundingClientRect();
      return [(box.x + box.width / 2 - map.x) / map.width, (box.y + box.height / 2 - map.y) / map.height,
              getComputedStyle(cell).fill];
    }),
    bars: all('.bar').map((bar) => bar.getBoundingClientRect().width),
  });"></iframe><pre></pre>"""


def test_the_page_in_a_browser(tmp_path, pair):
    assert diff(tmp_path, *pair, "--rule", "ulp:1", "--html", "report.html").returncode == 1
    page = measure(tmp_path, MEASURING_PAGE)

    assert (page["title"], page["name"]) == ("FAIL: 0 of 1 comparison passed", MARKUP_NAME)
    assert (page["active"], page["overflow"]) == (0, 0)
    slight, *block = page["cells"]
    assert max(slight[:2]) < 0.05
    assert len(block) == 128 and all(0.75 < x < 1 and 0.75 < y < 1 for x, y, _ in block)
    assert len({slight[2], "rgb(0, 0, 0)"} | {fill for *_, fill in block}) == 3
    first, *empty, last = page["bars"]
    assert 0 < first < last / 20 and not any(empty)
