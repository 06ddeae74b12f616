"""Predicted times from the command, a host program and Python; their reports; and costs that are fitted to a device."""

import json

import numpy as np
import pytest
from browser import measure
from commands import KERNELS, ascsim, run, run_project, write_case

import ascsim as package

NAME = "<img src=x onerror=alert(1)>&.cpp"
COUNT = 32768
ARGUMENTS = [
    {"input": "x", "dtype": "float32", "shape": 2 * COUNT},
    {"output": "y", "dtype": "float32", "shape": 2 * COUNT},
    COUNT,
]


def edit(folder, old, new):
    (folder / NAME).write_text((KERNELS / "tiles.cpp").read_text().replace(old, new))


def write_costs(folder, values):
    (folder / "costs.json").write_text(json.dumps({"ascsim_costs": 1, "architecture": 2201, "costs": values}))


@pytest.fixture
def case(tmp_path):
    edit(tmp_path, "", "")
    write_case(tmp_path, "case", NAME, ARGUMENTS, blocks=2)
    return tmp_path


def test_the_command_python_and_a_program_agree(case):
    printed = ascsim(case, "timing", "case", "--json", "time.json")
    report = json.loads((case / "time.json").read_text())
    assert printed.startswith("Predicted time") and "Every time here is a prediction" in printed
    assert report["bytes"]["read"] == report["bytes"]["written"] == 2 * COUNT * 4
    # Sixteen calls of 32 repeats, each after a fixed part of about 22 cycles, at 1850 MHz.
    assert report["metrics_us"]["aiv_vec_time"] == pytest.approx(16 * (32 + 22) / 1850, rel=0.03)
    assert report["advice"][0]["code"] == "idle-cores"

    prediction = package.load_case(case / "case").timing()
    assert (prediction.duration, prediction.metrics) == (report["predicted_duration_us"], report["metrics_us"])
    assert package.load_case(case / "case").timing(l2="warm").duration < prediction.duration
    with pytest.raises(package.Error, match="timeline=True"):
        prediction.save(html=case / "page.html")

    main = f"""#include "acl/acl.h"
int main() {{
  uint8_t *x, *y;
  aclInit(nullptr);
  aclrtSetDevice(0);
  for (uint8_t** memory : {{&x, &y}}) aclrtMalloc((void**)memory, {8 * COUNT}, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, {8 * COUNT}, 0, {8 * COUNT});
  tiles<<<2, nullptr, nullptr>>>(x, y, {COUNT});
  aclrtSynchronizeDevice();
}}"""
    (case / "main.asc").write_text((KERNELS / "tiles.cpp").read_text() + main)
    ascsim(case, "cc", "main.asc", "-o", "main")
    assert "Predicted" not in run(case, "./main")
    assert "Predicted time of tiles" in run(case, "./main", ASCSIM_TIMING_DIR="times")
    assert json.loads((case / "times/launch1.json").read_text())["predicted_duration_us"] == prediction.duration


def test_a_kernel_at_fault_is_not_green_and_a_report_replaces_only_a_report(case):
    files = ["--json", "a.json", "--timeline", "b.json", "--html", "c.html"]
    for _ in range(2):
        ascsim(case, "timing", "case", *files)
    assert "an earlier report" in ascsim(case, "timing", "case", "--json", "case.json", status=2)
    edit(case, "Muls(output, input, 2.0F, TILE)", "Muls(output, input, 2.0F, TILE + 8)")
    assert "[out-of-bounds]" in ascsim(case, "timing", "case", status=3)


def test_regress_fails_a_case_that_has_become_slower(case):
    edit(case, "TILE = 2048", "TILE = 64")
    ascsim(case, "regress", "case")
    assert "and 5% more is allowed" in ascsim(case, "regress", "case", "--max-slowdown", "5%", status=1)
    assert not package.regress(case / "case", max_slowdown="5%")[0]
    ascsim(case, "regress", "case", "--max-slowdown", "5000%")
    assert "such as 5%" in ascsim(case, "regress", "case", "--max-slowdown", "0.05", status=2)
    ascsim(case, "regress", "case", "--max-slowdown", "5%", "--update")
    ascsim(case, "regress", "case", "--max-slowdown", "0%")
    edit(case, "", "")
    ascsim(case, "regress", "case", "--max-slowdown", "0%")


@pytest.mark.parametrize(
    ("costs", "message"),
    [({"hbm_rate": 1}, "hbm-rate"), ({"clock": 0}, "the cost clock must be"), ({"launch": "1"}, "must be a number")],
)
def test_bad_costs_are_refused(tmp_path, costs, message):
    write_costs(tmp_path, costs)
    assert message in ascsim(tmp_path, "timing", "--list-costs", "A2", "--costs", "costs.json", status=2)


def test_the_timeline_has_nested_or_separate_events_as_perfetto_demands(case):
    ascsim(case, "timing", "case", "--timeline", "timeline.json")
    events = json.loads((case / "timeline.json").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert sorted(names.values()) == sorted(2 * ["PIPE_S", "PIPE_V", "PIPE_MTE2", "PIPE_MTE3"])
    ends = dict.fromkeys(names, 0)
    for event in (event for event in events if event["ph"] == "X"):
        assert round(1000 * event["ts"]) >= ends[event["tid"]]
        ends[event["tid"]] = round(1000 * (event["ts"] + event["dur"]))
    assert sum(event["name"] == "Muls" and names[event["tid"]] == "PIPE_V" for event in events) == 32


MEASURING_PAGE = """<iframe src="page.html" width="900" height="900" onload="
  const page = this.contentDocument, byId = (id) => page.getElementById(id), canvas = byId('timeline');
  const painted = () => canvas.getContext('2d').getImageData(170, 20, canvas.width - 170, canvas.height - 20)
    .data.filter((value, i) => i % 4 == 3 && value > 0).length;
  const ranges = [byId('range').innerText], before = painted(), box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent('pointermove', {clientX: box.x + 500, clientY: box.y + 20 + 2.5 * 22}));
  const pointed = byId('pointed').innerText;
  for (const button of ['in', 'all']) { byId(button).click(); ranges.push(byId('range').innerText); }
  const memory = page.querySelector('.memory').getBoundingClientRect();
  document.querySelector('pre').textContent = JSON.stringify({
    ranges, pointed, painted: before, blocks: byId('block').length,
    foreign: page.querySelectorAll('img, link, iframe, [src], [href], [onerror]').length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    buffers: [...page.querySelectorAll('.memory div')].map((buffer) =>
      [(buffer.getBoundingClientRect().x - memory.x) / memory.width, buffer.title]),
  });"></iframe><pre></pre>"""


def test_the_page_in_a_browser(case):
    ascsim(case, "timing", "case", "--html", "page.html")
    page = measure(case, MEASURING_PAGE)
    assert (page["foreign"], page["overflow"], page["blocks"]) == (0, 0, 2)
    assert page["painted"] > 10000
    assert page["pointed"].startswith(f"DataCopy at {NAME}:19: from ")
    whole, zoomed, again = ([float(word) for word in text.split()[:3:2]] for text in page["ranges"])
    assert zoomed[1] - zoomed[0] == pytest.approx((whole[1] - whole[0]) / 4, abs=0.002) and again == whole
    assert [left for left, _ in page["buffers"]] == pytest.approx([i * 8 / 192 for i in range(4)], abs=0.002)
    assert page["buffers"][2][1] == f"{NAME}:16: 8192 bytes at 16384"


def test_costs_are_fitted_to_the_times_of_a_device(tmp_path):
    ascsim(tmp_path, "probe", "export", "--timing", "-o", "probes")
    listed = ascsim(tmp_path, "timing", "--list-costs", "A2").splitlines()[1:]
    usual = {line.split()[0]: float(line.split()[1]) for line in listed}
    # A slower device, and the cycles that each loop takes on it. One latency is far below the tolerance.
    hidden = {"clock": 1500, "vector-head": 30, "scalar-access": 15, "ub-hit": 100, "hit-latency": 250, "l2-rate": 3}
    cycles = {
        "clock": 400 * (512 + usual["mmad-head"]),
        "vector-head": 4096 * (8 + usual["mask-setting"] + hidden["vector-head"]),
        "scalar-access": 4096 * 2 * hidden["scalar-access"],
        "ub-hit": 512 * 65536 / hidden["ub-hit"],
        "hit-latency": 1024 * (4096 / hidden["ub-hit"] + hidden["hit-latency"] + usual["issue-copy"] + 1),
        "l2-rate": 40 * 512 * 65536 / (hidden["l2-rate"] * 1e6 / hidden["clock"]),
    }
    run_project(tmp_path / "probes", *(f"timing/{name}" for name in cycles), RUNS="1", ASCSIM_CHECK="off")
    for name, count in cycles.items():
        (file,) = (tmp_path / "probes/results/timing" / name).rglob("results.bin")
        np.full(file.stat().st_size // 8, round(count / hidden["clock"] * 50), np.int64).tofile(file)
    printed = ascsim(tmp_path, "probe", "fit", "probes/results", "-o", "costs.json", status=1)
    assert "hbm-rate: there is no" in printed
    assert json.loads((tmp_path / "costs.json").read_text())["costs"] == pytest.approx(hidden, rel=0.02)
    assert "(your file)" in ascsim(tmp_path, "timing", "--list-costs", "A2", "--costs", "costs.json")
