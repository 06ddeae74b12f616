"""The road to a device and back. ascsim stands in for the vendor's compiler, and so for the NPU."""

import json
import os
import shutil
import zipfile

import numpy as np
import pytest
from commands import AFFINE, KERNELS, ROOT, ascsim, flip_bit, run_project, write_case

ODD_NAME = "odd $name; *"


def arguments_case(folder, name, small=-3):
    members = [
        {"input": "a", "dtype": "int8", "values": [1]},
        {"input": "b b", "dtype": "int32", "values": [4, 5, 6]},
    ]
    arguments = [
        {"list": members},
        None,
        {"output": "total", "dtype": "int64", "values": [40]},
        {"output": "seen", "dtype": "int64", "shape": [8], "padding": [[56, 64]]},
        small,
        1.5,
        {"struct": {"high": 5000000000}},
        {"workspace": 64},
        {"tiling": {"high": 77}},
    ]
    kernel = {"source": str(KERNELS / "arguments.cpp"), "defines": {"OFFSET": 12}}
    write_case(folder, name, kernel, arguments, tiling_key=5)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    """cases/, and npu/ with the results of one good run."""
    folder = tmp_path_factory.mktemp("suite")
    arguments_case(folder, "cases/direct/a")
    arguments_case(folder, f"cases/direct/{ODD_NAME}", small=9)
    ascsim(
        folder,
        "golden",
        AFFINE,
        "--input",
        "x=float32:50x37",
        "--attr",
        "scale=0.3",
        "-o",
        "cases/affine",
    )
    assert "exported 3 cases" in ascsim(folder, "export", "cases", "-o", "npu")
    (folder / "toolkit/x86_64-linux").mkdir(parents=True)
    (folder / "toolkit/x86_64-linux/ascend_toolkit_install.info").write_text("package_name=toolkit\nversion=9.1.0\n")
    assert run_project(folder / "npu", ASCEND_HOME_PATH=str(folder / "toolkit")).count("same bytes as expected") == 3
    shutil.copytree(folder / "npu/results", folder / "good")
    return folder


@pytest.fixture
def copy(suite, tmp_path):
    shutil.copytree(suite / "cases", tmp_path / "cases")
    shutil.copytree(suite / "good", tmp_path / "results")
    return tmp_path


def test_every_kind_of_argument_arrives_and_outputs_start_as_poison(copy):
    poison = int.from_bytes(b"\x4b" * 8)
    assert np.fromfile(copy / "results/direct/a/seen.bin", "i8").tolist() == [
        6,
        1,
        -3,
        3,
        5000000000,
        77,
        12,
        poison,
    ]
    assert np.fromfile(copy / "results/direct/a/total.bin", "i8").tolist() == [41]
    x = np.load(copy / "cases/affine/inputs/x.npy")
    assert (copy / "results/affine/y.bin").read_bytes() == (x * np.float32(0.3)).tobytes()

    report = ascsim(copy, "regress", "cases", "--actual", "results")
    assert "3 passed, 0 failed" in report and "as ascsim simulates it, and no NPU" in report
    record = copy / "results/affine/run.txt"
    record.write_text(
        record.read_text().replace("simulator=ascsim\n", "").replace("910B1", "910B3"),
        newline="\r\n",
    )
    report = ascsim(copy, "diff", "cases/affine", "results/affine")
    assert "ran on Ascend910B3, toolkit 9.1.0" in report and "made for Ascend910B1" in report


def test_one_flipped_bit_fails_and_its_bundle_works_elsewhere(copy):
    flip_bit(copy / "results/affine/y.bin", 4 * (37 * 20 + 5))
    report = ascsim(
        copy,
        "regress",
        "cases",
        "--actual",
        "results",
        "--bundle",
        "failures.zip",
        status=1,
    )
    assert "2 passed, 1 failed" in report and "[20,5]" in report
    assert "block 20" in report
    assert "affine.cpp:30" in report

    zipfile.ZipFile(copy / "failures.zip").extractall(copy / "far/away")
    assert os.listdir(copy / "far/away/cases") == ["affine"]
    assert "source_root" not in json.loads((copy / "far/away/cases/affine/case.json").read_text())
    assert "[20,5]" in ascsim(copy / "far/away", "diff", "cases/affine", "results/affine", status=1)
    assert "Muls" in ascsim(copy / "far/away", "explain", "cases/affine", "y[20,5]")

    ascsim(
        copy,
        "regress",
        "cases",
        "--actual",
        "results",
        "--rule",
        "ulp:1",
        "--bundle",
        "failures.zip",
    )
    assert not (copy / "failures.zip").exists()


def test_missing_and_stale_results_fail(copy):
    (copy / "results/direct/a/total.bin").unlink()
    shutil.rmtree(copy / "results/affine")
    arguments_case(copy, f"cases/direct/{ODD_NAME}", small=10)
    report = ascsim(copy, "regress", "cases", "--actual", "results", status=1)
    assert "0 passed, 3 failed" in report
    assert "has no total.bin" in report and "results/affine does not exist" in report
    assert "other sources, arguments or inputs" in report


FAULTY_PROGRAM = """#!/bin/sh
case $1 in
  *odd*) exec sleep 600 ;;
  *affine) echo 'the kernel failed with 507015'; exit 1 ;;
esac
"$0.real" "$@" || exit
case $2 in
  *run2) printf X | dd of="$2/total.bin" conv=notrunc ;;
  */a) printf Y | dd of="$2/seen.bin" bs=1 seek=60 conv=notrunc ;;
esac
"""


def test_the_runner_survives_hangs_and_tells_flaky_from_reproducible(suite):
    programs = [suite / f"npu/build/kernel_{i}" for i in range(2)]
    for program in programs:
        program.rename(f"{program}.real")
        program.write_text(FAULTY_PROGRAM)
        program.chmod(0o755)
    run_project(suite / "npu", "affine", "direct/a")
    run_project(suite / "npu", f"direct/{ODD_NAME}", TIMEOUT="1", RUNS="2")
    ascsim(
        suite,
        "regress",
        "cases",
        "--actual",
        "npu/results",
        "--json",
        "report.json",
        status=1,
    )
    crashed, flaky, hung = (json.dumps(case) for case in json.loads((suite / "report.json").read_text())["cases"])
    assert "exit status 1" in crashed and "507015" in crashed and "reproducible: all 3 runs" in crashed
    assert "flaky: 1 of 3 runs failed, with 2 different results" in flaky and "run2/total.bin" in flaky
    assert "hung: no end within 1 s" in hung and "reproducible: all 2 runs" in hung
    assert "which would be lost" in ascsim(suite, "export", "cases", "-o", "npu", status=2)


def test_an_operators_tiling_type_replaces_the_default_without_a_warning(suite):
    kernels = "".join(path.read_text() for path in (suite / "npu/kernels").glob("*.asc"))
    assert "#undef ASCSIM_TILING_TYPE\n#define ASCSIM_TILING_TYPE AffineTiling" in kernels


def test_golden_data_passes_on_the_exported_project(tmp_path):
    # Each case costs a compilation.
    cases = len(list(ROOT.glob("golden_data/**/case.json")))
    shard = [
        "--shard",
        "1/1" if os.environ.get("ASCSIM_EXHAUSTIVE") else f"1/{(cases + 2) // 3}",
    ]
    ascsim(tmp_path, "export", ROOT / "golden_data", "-o", "npu", *shard)
    run_project(tmp_path / "npu")
    report = ascsim(
        tmp_path,
        "regress",
        ROOT / "golden_data",
        "--actual",
        "npu/results",
        "--rule",
        "bits",
        *shard,
    )
    assert ", 0 failed" in report


def files_of(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_data_layouts(copy):
    x, y = (np.load(copy / "cases/affine" / name).tobytes() for name in ("inputs/x.npy", "outputs/y.npy"))
    ascsim(copy, "export", "cases", "--layout", "ttk", "-o", "data")
    wanted = {
        "input_0_float32.bin": x,
        "input_1_none.bin": b"",
        "golden_0_float32__shape_50x37.bin": y,
    }
    assert files_of(copy / "data/affine") == wanted
    assert sorted(files_of(copy / "data/direct_odd__name___")) == [
        "golden_0_int64__shape_1.bin",
        "golden_1_int64__shape_8.bin",
        "input_0_int8.bin",
        "input_1_int32.bin",
        "input_2_none.bin",
    ]

    ascsim(copy, "export", "cases/affine", "--layout", "bin", "-o", "data")
    files = files_of(copy / "data/affine")
    assert files.pop("input/input_tiling.bin")[:4] == np.float32(0.3).tobytes()
    assert files == {"input/input_x.bin": x, "output/golden.bin": y}
    assert "golden.bin" in ascsim(copy, "regress", "cases/affine", "--actual", "data", status=1)
    (copy / "data/affine/output/output.bin").write_bytes(y)
    ascsim(copy, "regress", "cases/affine", "--actual", "data")
    assert "would be lost" in ascsim(copy, "export", "cases/affine", "--layout", "bin", "-o", "data", status=2)


def test_a_dump_brings_its_own_tiling(copy):
    x = np.arange(12, dtype="f4").reshape(3, 4)
    tiling = np.array([np.float32(5).view("u4"), 0, 3, 0, 4, 0], "u4")
    np.save(copy / "t_dyn_input_0.npy", x)
    tiling.tofile(copy / "t_dyn_tiling_data.bin")
    assert "the dumps there are ./t" in ascsim(copy, "import", AFFINE, "--dump", "u", "-o", "made", status=2)
    assert "the dump's tiling differs" in ascsim(copy, "import", AFFINE, "--dump", "t", "--no-reference", "-o", "made")
    assert np.array_equal(np.load(copy / "made/outputs/y.npy"), 5 * x)

    device = 5 * x
    device[2, 1] = 0
    device.tofile(copy / "t_dyn_output_0.bin")
    assert "[2,1]" in ascsim(copy, "import", "made", "--dump", "t", "-o", "recorded", status=1)
    assert np.array_equal(np.load(copy / "recorded/outputs/y.npy"), device)
    assert "as a device wrote its outputs" in ascsim(copy, "regress", "recorded", "--update", status=1)
