"""Which file is taken for a device's output, and that comparing runs no code."""

import json
import shutil

import numpy as np
import pytest
from workbench import CALL, KERNEL, X

import ascsim

ZEROS = bytes(64)


def verdicts(checkout, actual):
    """The status of the three ways, which must agree, and the command's report."""
    ways = (("diff", "cases/twice"), ("regress", "cases/twice", "--actual"))
    results = [checkout.ascsim(*way, actual) for way in ways]
    try:
        from_python = ascsim.diff(checkout / "cases/twice", checkout / actual).status
    except ascsim.Error:
        from_python = 2
    assert [result.returncode for result in results] == [from_python] * 2, [result.stdout for result in results]
    return from_python, results[0].stdout


@pytest.mark.parametrize(
    "file", ["y.bin", "y.BIN", "output/y.bin", "outputs/y.bin", "output/output_y.bin", "output.bin"]
)
def test_a_result_inside_a_copy_of_the_case_is_the_one_that_counts(checkout, file):
    shutil.copytree(checkout / "cases/twice", checkout / "copy")
    checkout.write(f"copy/{file}", ZEROS)
    assert verdicts(checkout, "copy")[0] == 1
    checkout.write(f"copy/{file}", (2 * X).tobytes())
    status, report = verdicts(checkout, "copy")
    assert (status, f"copy/{file}" in report) == (0, True)


def test_the_goldens_own_file_is_refused_however_it_is_reached(checkout):
    shutil.copytree(checkout / "cases/twice", checkout / "copy")
    checkout.must("regress", "cases/twice", "--actual", "copy", status=2)
    checkout.write("copy/outputs/y_npu.bin", ZEROS)
    (checkout / "linked").mkdir()
    (checkout / "linked/y.npy").symlink_to("../cases/twice/outputs/y.npy")
    checkout.must("export", "cases", "-o", "project")
    checkout.must("export", "cases", "--layout", "bin", "-o", "data")
    own = ["cases/twice/outputs", "cases/twice/outputs/y.npy", "linked", "copy", "copy/outputs"]
    for actual in [*own, "project/cases/twice/expected", "data/twice/output/golden.bin"]:
        status, report = verdicts(checkout, actual)
        assert (status, "the golden's own" in report) == (2, True), actual
    assert verdicts(checkout, "cases/twice")[0] == 2
    checkout.must("regress", "cases", "--actual", "cases", status=2)
    checkout.must("diff", "cases/twice", "--actual", "y=cases/twice/outputs/y.npy", status=2)
    checkout.must("diff", "reference.npy", "./reference.npy", status=2)
    with pytest.raises(ascsim.Error, match="the same"):
        ascsim.diff(checkout / "reference.npy", checkout / "reference.npy")


@pytest.mark.parametrize("rival", ["y.npy", "output/y.bin", "output_y.bin", "output.bin", "all.npz", "y.pt"])
def test_two_candidates_are_refused_by_name(checkout, rival):
    checkout.write(f"npu/twice/{rival}", ZEROS)
    if rival == "all.npz":
        np.savez(checkout / "npu/twice/all.npz", x=X, y=X)
    status, report = verdicts(checkout, "npu/twice")
    assert (status, "twice/y.bin" in report, f"twice/{rival}" in report) == (2, True, True)


def test_results_beside_a_folder_of_results_are_refused(checkout):
    checkout.write("npu/y.bin", ZEROS)
    assert "both npu/y.bin" in checkout.must("regress", "cases/twice", "--actual", "npu", status=2)


def test_comparing_runs_no_code_and_still_names_the_writer(checkout):
    marker = checkout / "ran.txt"
    spy = f'#include <cstdio>\nstatic int once = fclose(fopen("{marker}", "w"));\nextern "C"'
    checkout.edit(KERNEL, 'extern "C"', spy)
    checkout.must("golden", *CALL, "-o", "cases/twice")
    marker.unlink()
    checkout.write("npu/twice/y.bin", ZEROS)
    assert "twice.cpp:12 on block 0 (15 elements)" in verdicts(checkout, "npu/twice")[1]

    profile = {"format": "ascsim device profile", "version": 1, "architecture": 2201}
    checkout.write("npu.json", json.dumps(profile | {"parameters": {"half_nan": "0x7E00"}}))
    assert "diff never does" in checkout.must("diff", "cases/twice", "npu/twice", "--profile", "npu.json", status=2)
    checkout.must("diff", "cases/twice", "npu/twice", env={"ASCSIM_PROFILE": "npu.json"}, status=2)
    checkout.write("file.json", json.dumps({"kernel": KERNEL, "arguments": []}))
    assert "runs no code" in checkout.must("diff", "file.json", "npu/twice", status=2)
    assert not marker.exists()
