"""Cases against outputs that others recorded on Ascend devices."""

import json

import numpy as np
import pytest
from commands import KERNELS, ROOT, ascsim, write_case

RECORDED = ROOT.parent / "shared/data/device"
KERNEL = str(KERNELS / "recorded.cpp")

pytestmark = pytest.mark.skipif(not RECORDED.is_dir(), reason="needs ../shared")


def compared(folder, *arguments, status):
    text = ascsim(folder, "diff", "case", *arguments, "--json", "report.json", status=status)
    (case,) = json.loads((folder / "report.json").read_text())["cases"]
    return text, case, case["outputs"][0]


PROFILES = pytest.mark.parametrize("flags", [[], ["--profile", "ieee"]])


@PROFILES
@pytest.mark.parametrize("name", ["sinh-recip-fp16-910b", "sinh-recip-fp16-310b", "sinh-exp-fp16-910b"])
def test_the_sinh_sets_are_identical(tmp_path, name, flags):
    tensor = {"dtype": "half", "shape": [8, 2048]}
    x = {"input": "x", "file": str(RECORDED / name / "input_x.bin")} | tensor
    arguments = [
        x,
        {"same_as": "x"},
        {"output": "z"} | tensor,
        1 if "recip" in name else 2,
        2048,
    ]
    write_case(tmp_path, "case", KERNEL, arguments, *flags, blocks=8)
    _, case, output = compared(tmp_path, RECORDED / name, "--actual", "z=device_out.bin", status=0)
    assert (output["outcome"], output["compared"], case["assumed"]) == (
        "identical",
        16384,
        [],
    )
    compared(tmp_path, RECORDED / name, "--actual", "z=cpu_golden.bin", status=1)


def test_the_div_table_is_identical_and_correct_rounding_is_not(tmp_path):
    rows = (RECORDED / "div-fp32-910b-table/cases.csv").read_text().split()[1:]
    x, y, _, device = np.array([[int(bits, 16) for bits in row.split(",")[:4]] for row in rows], "u4").T.view()
    for name, bits in [("x", x), ("y", y), ("z", device)]:
        np.save(tmp_path / name, bits.copy().view("f4"))
    z = {"output": "z", "dtype": "float", "shape": [512]}
    arguments = [{"input": "x", "file": "x.npy"}, {"input": "y", "file": "y.npy"}, z, 0, 512]
    write_case(tmp_path, "case", KERNEL, arguments)
    _, case, output = compared(tmp_path, "z.npy", status=0)
    assert (output["outcome"], output["compared"], case["assumed"]) == ("identical", 512, [])

    write_case(tmp_path, "case", KERNEL, arguments, "--profile", "ieee")
    text, case, output = compared(tmp_path, "z.npy", status=0)
    assert (output["different"], output["compared"], output["max_ulps"]) == (14, 512, 1)
    assert case["assumed"] == ["float Div"] and "float Div" in text
    text, case, _ = compared(tmp_path, "z.npy", "--rule", "exact", status=1)
    assert case["blame"] == "possible-model-error" and "float Div" in text


@PROFILES
def test_the_softmax_passes_the_default_rule_in_narrow_ranges(tmp_path, flags):
    folder = RECORDED / "softmax-fp32-310b"
    arguments = [
        {"input": "x", "file": str(folder / "input_x.bin"), "dtype": "float", "shape": [64, 256]},
        {"output": "y", "dtype": "float", "shape": [64, 256]},
    ]
    write_case(tmp_path, "case", str(KERNELS / "recorded_softmax.cpp"), arguments, *flags)
    _, case, output = compared(tmp_path, folder, "--actual", "y=device_out.bin", status=0)
    assert (output["different"], "float Exp" in case["assumed"]) == (2595 if flags else 0, True)
    assert output["ranges"]["median_ulps"] <= 8


@PROFILES
def test_the_inferred_dot_products_pass_the_default_rule(tmp_path, flags):
    folder = RECORDED / "matmul-fp16-910b-stats"
    arguments = [
        {"input": name, "file": str(folder / f"witness_{name}.bin"), "dtype": "half", "shape": [30, 256]}
        for name in "ab"
    ]
    arguments.append({"output": "c", "dtype": "half", "shape": [30, 30]})
    write_case(tmp_path, "case", str(KERNELS / "recorded_product.cpp"), arguments, *flags)
    device = np.load(tmp_path / "case/outputs/c.npy")
    np.fill_diagonal(device, np.fromfile(folder / "witness_out_inferred.bin", "f2"))
    np.save(tmp_path / "c.npy", device)
    assert compared(tmp_path, "c.npy", status=0)[2]["verdict"]["rule"] == "model"
