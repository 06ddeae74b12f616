import json
import pickle
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest
from launching import AXPY, OVERRUN, ROOT, X, Y, assert_same_bits, axpy_arguments, command

import ascsim
from ascsim.testing import assert_matches


@pytest.fixture(scope="module")
def case(axpy):
    return axpy.run(*axpy_arguments(), blocks=2)


def one_step_off(array):
    changed = array.copy()
    changed.view(np.uint32)[1, 3] += 1
    return changed


def test_a_saved_case_loads_replays_and_explains(case, tmp_path):
    case.save(tmp_path / "case")
    loaded = ascsim.load_case(tmp_path / "case")
    assert loaded.hash == loaded.replay().hash == case.hash
    assert list(loaded.inputs) == ["x", "y"]
    assert_same_bits(loaded.outputs["z"], 2 * X + Y)
    with pytest.raises(ValueError, match="read-only"):
        loaded.outputs["z"][0] = 0
    chain = loaded.explain("z[1,3]")
    assert all(word in chain for word in ("38.25", "Muls", "Add", "x[1,3]", "y[1,3]"))
    assert "38.25" in json.dumps(loaded.explain_json("z[1,3]"))


def test_a_failed_assertion_holds_the_commands_report(case, tmp_path):
    case.save(tmp_path / "case")
    wrong = one_step_off(2 * X + Y)
    ascsim.save_tensor(tmp_path / "npu/z.bin", wrong)
    with pytest.raises(AssertionError) as caught:
        assert_matches(tmp_path / "npu", tmp_path / "case")
    assert str(caught.value) == command("diff", tmp_path / "case", tmp_path / "npu", status=1).rstrip("\n")

    for expected in (case, 2 * X + Y, {"z": 2 * X + Y}):
        assert_matches(2 * X + Y, expected)
        assert_matches(ascsim.load_case(tmp_path / "case"), expected)
        assert_matches(wrong, expected, rule="ulp:1")
        with pytest.raises(AssertionError, match=r"\[1,3\]"):
            assert_matches(wrong, expected)
    assert ascsim.diff(case, wrong).outputs["z"]["different"] == 1


def test_a_reference_may_be_a_function(case):
    assert_matches(case, reference=lambda x, y: 2 * x.astype(np.float64) + y)
    with pytest.raises(AssertionError, match="reference"):
        assert_matches(case, reference=lambda x, y: 2.1 * x.astype(np.float64) + y)
    with pytest.raises(ascsim.Error, match="shape"):
        case.with_reference(lambda x, y: x[0])
    with pytest.raises(ascsim.Error, match="needs an expected value or a reference"):
        assert_matches(case)
    assert case.references == {}


@pytest.mark.filterwarnings("ignore::ascsim.KernelWarning")
def test_cases_results_and_kernels_survive_a_pickle(axpy, case, tmp_path):
    faulty = axpy.run(*axpy_arguments(mode=OVERRUN), blocks=2, allow_errors=True)
    for original in (case.with_reference(2.0 * X + Y), faulty):
        copy = pickle.loads(pickle.dumps(original))
        assert (copy.hash, copy.findings, copy.evidence) == (original.hash, original.findings, original.evidence)
        assert copy.references.keys() == original.references.keys()
    assert faulty.findings[0].file == str(AXPY)

    result = ascsim.diff(case, one_step_off(2 * X + Y), reference=2.0 * X + Y)
    for name, each in (("a", result), ("b", pickle.loads(pickle.dumps(result)))):
        ascsim.write_reports([each], json=tmp_path / f"{name}.json", html=tmp_path / f"{name}.html")
    for kind in ("json", "html"):
        assert (tmp_path / f"a.{kind}").read_text() == (tmp_path / f"b.{kind}").read_text()
    assert_same_bits(pickle.loads(pickle.dumps(axpy))(*axpy_arguments(), blocks=2), 2 * X + Y)


def test_a_builtin_operator_is_a_function(tmp_path):
    x = np.array([[254, -100, 51, 0] * 8, [-127, 3, 64, 1] * 8], ml_dtypes.bfloat16)
    y, scale = ascsim.operator("dynamic_quant")(x)
    assert_same_bits(y, np.array([[127, -50, 26, 0] * 8, [-127, 3, 64, 1] * 8], np.int8))
    # The kernel multiplies by a rounded 1/127.
    assert scale.tolist() == pytest.approx([2, 1], rel=2**-22)

    cast = pickle.loads(pickle.dumps(ascsim.operator("cast")))
    assert_same_bits(cast(X.T, y=np.float16), X.T.astype(np.float16))
    with pytest.raises(ascsim.Error, match="colour"):
        cast(X, y="float16", colour=3)

    command(
        "golden", "cast", "--input", "x=float32:3x50:special", "--output", "y=bfloat16", "--seed", "4", "-o", tmp_path
    )
    written = json.loads((tmp_path / "case.json").read_text())["hash"]
    assert cast.run("float32:3x50:special", y="bfloat16", seed=4).hash == written
    assert cast.run(tmp_path / "inputs/x.npy", y=ascsim.Output(ml_dtypes.bfloat16)).hash == written


def test_an_operator_folder_is_a_function():
    affine = ascsim.operator(ROOT / "tests/operator/data/project/math/affine")
    assert "scale" in str(affine)
    assert_same_bits(affine(X, scale=0.5), 0.5 * X)


def test_the_package_does_not_import_pytorch():
    code = "import sys, ascsim; assert 'torch' not in sys.modules; print('ascsim', ascsim.__version__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == command("--version")
