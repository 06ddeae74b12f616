"""A replay, an export and a device's results are of the sources as they are today."""

import json
import shutil

import numpy as np
import pytest
from commands import AFFINE, ROOT, run_project
from workbench import CALL, HOST, KERNEL, Checkout, X, contents


def add_tiling_field(checkout):
    """In front, so that the stored bytes would be misread."""
    checkout.edit(HOST, "_DEF(TwiceTiling)\n", "_DEF(TwiceTiling)\nTILING_DATA_FIELD_DEF(int32_t, factor);\n")
    checkout.edit(HOST, "TwiceTiling tiling;", "TwiceTiling tiling;\n  tiling.set_factor(2);")
    checkout.edit(KERNEL, "2 * in", "plan.factor * in")


def use_case_of_first_release(checkout):
    shutil.rmtree(checkout / "cases")
    shutil.copytree(ROOT / "tests/python/data/release_0.1.0", checkout / "cases")


@pytest.mark.parametrize("is_old", [False, True], ids=["with a recorded call", "of release 0.1.0"])
def test_a_new_tiling_field_is_tested(checkout, is_old):
    if is_old:
        use_case_of_first_release(checkout)
    add_tiling_field(checkout)
    assert "the tiling has changed" in checkout.must("regress", "cases")
    checkout.edit(HOST, "set_factor(2)", "set_factor(3)")
    checkout.must("regress", "cases", status=1)


def test_a_case_of_the_first_release_opens_whole_and_an_update_records_its_call(checkout):
    use_case_of_first_release(checkout)
    before = json.loads((checkout / "cases/twice/case.json").read_text())
    assert "ran the host code and the kernel in twice" in checkout.must("regress", "cases")
    checkout.must("regress", "cases", "--stored-sources")
    checkout.must("diff", "cases/twice", "npu/twice")
    assert "1 updated" in checkout.must("regress", "cases", "--update")
    after = json.loads((checkout / "cases/twice/case.json").read_text())
    assert after["operator"]["call"]["folder"] == "../../twice"
    for kept in ("launch", "arguments", "inputs", "references", "rule", "seed"):
        assert after[kept] == before[kept]
    assert (after["kernel"]["files"], after["outputs"][0]["hash"]) == (
        before["kernel"]["files"],
        before["outputs"][0]["hash"],
    )


def test_every_flag_of_the_call_is_used_again(tmp_path):
    checkout = Checkout(tmp_path)
    shutil.copytree(AFFINE.parents[1], tmp_path / "project")
    flags = ["--attr=scale=3", "--in-place=y=x", "--no-reference", "--auto-sync=off", "--soc=Ascend910B3", "-D", "A=1"]
    checkout.must("golden", "project/math/affine", "--input=x=float32:2x8", "--input=bias=float32:8", *flags, "-o", "c")
    before = contents(tmp_path / "c")
    assert "0 updated" in checkout.must("regress", "c", "--update")
    assert contents(tmp_path / "c") == before
    checkout.edit("project/common/src/op_host/cores.cpp", "return ", "return 0 * ")
    assert "SetBlockDim" in checkout.must("regress", "c", status=2)


def test_a_changed_shape_is_a_difference_that_an_update_takes(checkout):
    checkout.must("golden", *CALL[:3], "-o", "cases/twice")
    infer = "[](gert::InferShapeContext* context) { *context->GetOutputShape(0) = {2, 8}; return ge::GRAPH_SUCCESS; }"
    checkout.edit(HOST, "    AICore()", f"    SetInferShape({infer});\n    AICore()")
    assert "int32 2x8, but the case has int32 16" in checkout.must("regress", "cases", status=1)
    checkout.must("regress", "cases", "--update", "--junit", "report.xml")
    assert checkout.junit_is_green("report.xml")
    assert np.load(checkout / "cases/twice/outputs/y.npy").shape == (2, 8)


def test_the_device_runs_what_regress_tested(checkout):
    add_tiling_field(checkout)
    checkout.must("export", "cases", "--layout", "bin", "-o", "data")
    assert np.fromfile(checkout / "data/twice/input/input_tiling.bin", "i4").tolist() == [2, 16]
    checkout.must("export", "cases", "-o", "project")
    assert any(b"plan.factor" in text for text in contents(checkout / "project/sources").values())
    checkout.write("project/results/twice/notes.txt", "mine")
    run_project(checkout / "project")
    assert (checkout / "project/results/twice/notes.txt").read_text() == "mine"
    assert np.fromfile(checkout / "project/results/twice/y.bin", "i4").tolist() == (2 * X).tolist()
    checkout.must("regress", "cases", "--actual", "project/results")
    checkout.must("diff", "cases/twice", "project/results/twice")

    checkout.edit(KERNEL, "// More.", "// Edited after the export.")
    assert "other sources" in checkout.must("regress", "cases", "--actual", "project/results", status=1)


def test_a_sweep_allows_only_the_operators_own_refusals(checkout):
    sweep = ["sweep", "./twice", "--input", "x=int32:{n}", "--vary", "n=1,2", "--allow-refusals", "-o", "swept"]
    check = "if (context->GetInputShape(0)->GetStorageShape()[0] == 2) return ge::GRAPH_FAILED;"
    checkout.edit(HOST, "TwiceTiling tiling;", f"{check}\n  TwiceTiling tiling;")
    assert "1 refused" in checkout.must(*sweep)
    checkout.edit(HOST, "return ge::GRAPH_FAILED;", "throw 1;")
    assert "1 with another error" in checkout.must(*sweep, status=2)


def test_a_suite_file_ignores_no_flag(checkout):
    checkout.write("suite.json", json.dumps({"sweeps": [{"operator": "twice", "inputs": {"x": "int32:4"}}]}))
    checkout.must("sweep", "suite.json", "--threads", "1", "-j", "1", "--seed", "3", "-o", "swept")
    assert "takes no -D" in checkout.must("sweep", "suite.json", "-D", "A", "-o", "swept", status=2)
