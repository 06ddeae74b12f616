"""The rule `model`, as a user meets it: what a case stores, and what a report says."""

import json
import shutil

import numpy as np
import pytest
from commands import ascsim, flip_bit, write_case

import ascsim as package

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
template <typename T> __aicore__ inline void Store(GM_ADDR to, int offset, LocalTensor<T> from) {
  GlobalTensor<T> out; out.SetGlobalBuffer((__gm__ T*)to + offset);
  PipeBarrier<PIPE_ALL>(); DataCopy(out, from, 256); PipeBarrier<PIPE_ALL>();
}
__global__ __vector__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR steps, int cancels) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 256), e(TPosition::VECCALC, 1024, 256), t(TPosition::VECCALC, 2048, 256);
  LocalTensor<int32_t> whole(TPosition::VECCALC, 3072, 256);
  GlobalTensor<float> in; in.SetGlobalBuffer((__gm__ float*)x);
  DataCopy(a, in, 256); PipeBarrier<PIPE_ALL>();
  Exp(e, a, 256);  // line 12
  Muls(t, e, 65536.0f, 256); Cast(whole, t, RoundMode::CAST_RINT, 256); Store(steps, 0, whole);
  if (cancels) {
    Exp(t, a, 256);
    Sub(e, e, t, 256);  // line 16
    Muls(e, e, 1e9f, 256);
  }
  Store(y, 0, e);
  Muls(t, a, 3.0f, 256); Store(y, 256, t);
}
"""
X = np.random.default_rng(1).uniform(0, 2, 256).astype("f4")


def make(folder, *flags, cancels=0):
    (folder / "k.cpp").write_text(KERNEL)
    np.save(folder / "x.npy", X)
    arguments = [
        {"input": "x", "file": "x.npy"},
        {"output": "y", "dtype": "float32", "shape": [2, 256]},
        {"output": "steps", "dtype": "int32", "shape": [256]},
        cancels,
    ]
    return write_case(folder, "case", "k.cpp", arguments, *flags)


def device(ulps=0):
    """Its Exp is so far from correct rounding."""
    e = (np.exp(X.astype("f8")).astype("f4").view("i4") + ulps).view("f4")
    return {"y": np.stack([e, X * np.float32(3)]), "steps": np.rint(e * np.float32(65536)).astype("i4")}


def judge(folder, outputs, *flags, status):
    np.savez(folder / "npu.npz", **outputs)
    text = ascsim(folder, "diff", "case", "npu.npz", "--json", "report.json", *flags, status=status)
    return text, json.loads((folder / "report.json").read_text())["cases"][0]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranges")
    make(folder)
    return folder


def test_the_ends_are_those_of_the_lowest_and_the_highest_device(stored):
    ranges = package.load_case(stored / "case").ranges
    for name, (low, high) in ranges.items():
        assert low.tobytes() == device(-1)[name].tobytes()
        assert high.tobytes() == device(1)[name].tobytes()
    assert set(ranges) == {"y", "steps"}
    assert (stored / "case/ranges/y.npy").stat().st_size < 128 + 16 + 256 + 1


@pytest.mark.parametrize("ulps", [-1, 1])
def test_a_device_within_the_bound_passes_with_its_integers(stored, ulps):
    text, case = judge(stored, device(ulps), status=0)
    y, steps = case["outputs"]
    assert steps["different"] > 0 and steps["verdict"]["rule"] == "model"
    assert (y["ranges"]["exact"], y["ranges"]["median_ulps"], y["ranges"]["too_wide"]) == (256, 2, 0)
    assert "256 of 512 exact; the rest are 2 ULP wide at the median" in text


def test_one_ulp_further_fails_and_names_the_instruction(stored):
    text, case = judge(stored, device(2), status=1)
    y = case["outputs"][0]
    assert (y["beyond"], y["certain_faults"], case["blame"]) == (256, 0, "possible-model-error")
    assert y["worst"]["causes"] == [{"site": "k.cpp:12", "instruction": "Exp", "behaviour": "float Exp"}]
    assert "widened by Exp at k.cpp:12" in text and "certain fault" not in text


def test_only_an_element_that_nothing_assumed_reaches_is_a_certain_fault(stored):
    outputs = device()
    outputs["y"].view("i4")[:, 7] += [5, 1]
    text, case = judge(stored, outputs, status=1)
    first = case["outputs"][0]["first"]
    assert [(x["index"], x["certain_fault"], x["range"] is None) for x in first] == [
        ([0, 7], False, False),
        ([1, 7], True, True),
    ]
    assert case["blame"] == "certain-fault" and text.count("certain fault") == 2


def test_an_integer_whose_rounding_absorbs_the_bound_has_one_value(stored):
    outputs = device()
    absorbed = np.flatnonzero(device(-1)["steps"] == device(1)["steps"])[0]
    outputs["steps"][absorbed] += 1
    _, case = judge(stored, outputs, status=1)
    assert (case["outputs"][1]["beyond"], case["blame"]) == (1, "possible-model-error")


def test_the_first_line_counts_what_is_too_wide_to_test(tmp_path):
    make(tmp_path, cancels=1)
    outputs = device()
    outputs["y"][0] = 100
    text, _ = judge(tmp_path, outputs, status=0)
    assert text.splitlines()[0].endswith("256 elements not tested, as their ranges are too wide from Sub at k.cpp:16")


def test_a_case_without_ranges_is_judged_exactly_until_it_is_updated(tmp_path):
    assert "no ranges" in make(tmp_path, "--ranges", "off")
    text, case = judge(tmp_path, device(1), status=1)
    assert case["outputs"][0]["verdict"]["rule"] == "exact" and "certain fault" not in text
    assert "ascsim regress --update" in text
    before = json.loads((tmp_path / "case/case.json").read_text())["hash"]
    ascsim(tmp_path, "regress", "case", "--update")
    judge(tmp_path, device(1), status=0)
    assert json.loads((tmp_path / "case/case.json").read_text())["hash"] == before
    assert " 0 updated" in ascsim(tmp_path, "regress", "case", "--update", "--threads", "1")


def test_a_profile_that_measured_the_behaviour_removes_its_bound(tmp_path):
    profile = {"format": "ascsim device profile", "version": 2, "architecture": 2201, "measured": {"float Exp": "test"}}
    (tmp_path / "npu.json").write_text(json.dumps(profile))
    make(tmp_path, "--profile", "npu.json")
    _, case = judge(tmp_path, device(1), status=1)
    assert case["blame"] == "certain-fault" and not (tmp_path / "case/ranges").exists()


def test_changed_ranges_are_refused(stored, tmp_path):
    shutil.copytree(stored / "case", tmp_path / "case")
    flip_bit(tmp_path / "case/ranges/y.npy", -1)
    np.savez(tmp_path / "npu.npz", **device())
    assert "ranges/y.npy has changed" in ascsim(tmp_path, "diff", "case", "npu.npz", status=2)


def test_two_files_have_no_ranges(stored):
    np.save(stored / "other.npy", X)
    assert "ulp:4" in ascsim(stored, "diff", "x.npy", "other.npy", "--rule", "model", status=2)
