"""What turns a red case green without a fix: accepting an error by its name, padding, and a shorter shape."""

import json
import re
import shutil

import numpy as np
import pytest
from commands import KERNELS
from workbench import CALL, HOST, KERNEL, Checkout, X

import ascsim

OVERRUN = "out.SetValue(400, 0);"
NAME = "out-of-bounds@twice.cpp:13"


@pytest.fixture
def accepted(checkout):
    checkout.edit(KERNEL, "// More.", OVERRUN)
    assert NAME in checkout.must("regress", "cases", status=3)
    checkout.must("regress", "cases", "--update", "--accept", NAME)
    return checkout


def test_an_accepted_error_passes_wherever_its_line_moves(accepted):
    assert f"accepted {NAME}" in accepted.must("diff", "cases/twice", "npu/twice")
    accepted.edit(KERNEL, "  GET_TILING_DATA", "\n\n  GET_TILING_DATA")
    accepted.must("regress", "cases")
    accepted.must("trace", "cases/twice")
    assert ascsim.load_case(accepted / "cases/twice").replay().verdict


@pytest.mark.parametrize(
    "edited",
    [
        f"{OVERRUN}\n  out.SetValue(500, 0);",
        f"{OVERRUN}\n  {OVERRUN}",
        f"{OVERRUN} out.SetValue(500, 0);",
        "out.SetValue(500, 0);",
        f"for (int i = 0; i < 2; ++i)\n{OVERRUN}",
    ],
    ids=["on another line", "a copy of the line", "on the same line", "in its place", "more often"],
)
def test_accepting_one_error_hides_no_other_of_its_code(accepted, edited):
    accepted.edit(KERNEL, OVERRUN, edited)
    report = accepted.must("regress", "cases", status=3)
    assert len(re.search("the kernel is at fault: (.*)", report)[1].split(", ")) == 1


def test_a_name_accepts_for_one_run_unless_the_case_is_written(checkout):
    checkout.edit(KERNEL, "// More.", OVERRUN)
    checkout.must("golden", *CALL, "-o", "cases/twice", status=3)
    checkout.must("diff", "cases/twice", "npu/twice", "--accept", NAME)
    checkout.must("diff", "cases/twice", "npu/twice", "--accept", "out-of-bounds", status=3)
    assert checkout.pytest("cases", "--ascsim-accept", NAME).returncode == 0
    assert all(ascsim.regress(checkout / "cases", accept=[NAME]))
    checkout.must("regress", "cases", status=3)
    ascsim.operator(checkout / "twice", accept=NAME).run(X).save(checkout / "cases/twice")
    checkout.must("regress", "cases")


def test_a_fixed_error_needs_no_update(checkout):
    checkout.edit(KERNEL, "// More.", OVERRUN)
    checkout.must("golden", *CALL, "-o", "cases/twice", status=3)
    checkout.edit(KERNEL, OVERRUN, "")
    checkout.must("regress", "cases")


def test_padding_excuses_unwritten_bytes_and_outlasts_an_update(checkout):
    checkout.edit(HOST, "GetShapeSize()", "GetShapeSize() - 2")
    checkout.must("golden", *CALL, "--padding", "y=60-64", "-o", "short", status=3)
    checkout.must("golden", *CALL, "--padding", "y=56-64", "-o", "short")
    assert ascsim.operator(checkout / "twice").run(X, y=ascsim.Output("int32", 16, padding=[(56, 64)])).verdict

    checkout.must("golden", *CALL, "-o", "cases/twice", status=3)
    index = json.loads((checkout / "cases/twice/case.json").read_text())
    index["outputs"][0]["padding"] = [[56, 64]]
    checkout.write("cases/twice/case.json", json.dumps(index))
    checkout.must("diff", "cases/twice", "npu/twice")
    assert "was edited" in checkout.must("golden", *CALL, "-o", "cases/twice", status=2)
    assert "1 updated" in checkout.must("regress", "cases", "--update")
    checkout.must("regress", "cases")


def test_a_reported_shape_excuses_only_what_lies_beyond_it(tmp_path):
    checkout = Checkout(tmp_path)
    shutil.copytree(KERNELS / "pick_rows", tmp_path / "pick_rows")
    checkout.edit("pick_rows/op_host/pick_rows.cpp", ".InitValue({ScalarType::FLOAT32, -1})", "")
    inputs = ["x=float32:1", "x=float32:1", "rows=int64:3:values:1,0,1", "gain=float32:1", "calls=float32:1"]
    checkout.must("golden", "./pick_rows", *(f"--input={spec}" for spec in inputs), "--output=y=float32:8", "-o", "c")
    checkout.must("regress", "c")
    device = dict(ascsim.load_case(tmp_path / "c").outputs)
    device["y"] = np.where(np.arange(8) < 3, device["y"], 0).astype("f4")
    assert ascsim.diff(tmp_path / "c", device)
    checkout.edit("pick_rows/op_kernel/pick_rows.cpp", "[1] = plan.count", "[1] = plan.count + 1")
    assert "bytes [12, 16) of 'y' are never written" in checkout.must("regress", "c", status=3)


def test_a_key_with_no_branch_fails_although_the_output_is_filled(checkout):
    checkout.edit(HOST, "SetTilingKey(1)", "SetTilingKey(2)")
    checkout.edit(KERNEL, "TILING_KEY_IS(1)", "TILING_KEY_IS(PLAIN)")
    checkout.edit(KERNEL, 'extern "C"', '#define PLAIN 1\nextern "C"')
    for flags in (["--output", "y=int32:16:zeros"], ["--in-place", "y=x"]):
        report = checkout.must("golden", *CALL[:3], *flags, "-o", "c", status=3)
        assert "no branch matches the tiling key 2: the kernel tests only PLAIN" in report


def test_the_case_keeps_its_rule_against_the_reference(checkout):
    np.save(checkout / "reference.npy", 2 * X + 1)
    checkout.must("golden", *CALL, "-o", "cases/twice", status=1)
    checkout.must("golden", *CALL, "--accuracy", "quant", "-o", "cases/twice")
    checkout.must("regress", "cases")
    checkout.must("diff", "cases/twice", "npu/twice")
    checkout.must("diff", "cases/twice", "npu/twice", "--accuracy", "exact", status=1)


def test_a_raw_pointer_may_write_the_poison_and_may_not_skip_an_element():
    fill = ascsim.Kernel.from_string(
        "__global__ void k(char* y, int n, int step) { while (n--) y[n] = 75 + n * step; }"
    )
    assert fill(ascsim.Output("int8", 16), 16, 0).tolist() == [0x4B] * 16
    with pytest.raises(ascsim.KernelFault, match=r"bytes \[15, 16\) of 'y' are never written"):
        fill(ascsim.Output("int8", 16), 15, 1)
