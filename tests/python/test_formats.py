"""The Ascend950's floats of 8 and 4 bits and its complex numbers, against ml_dtypes and en_dtypes."""

import ctypes
import json
import shutil
import struct
import sys
from pathlib import Path

import en_dtypes
import ml_dtypes
import numpy as np
import pytest
from commands import KERNELS
from commands import ascsim as command
from diffing import diff, outputs_of

import ascsim
from ascsim import Output

E4M3, E5M2, E8M0 = ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float8_e8m0fnu
HIF8, E2M1, E1M2 = en_dtypes.hifloat8, ml_dtypes.float4_e2m1fn, en_dtypes.float4_e1m2
TINY = [E4M3, E5M2, HIF8, E8M0, E2M1, E1M2]
NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD, HYBRID = range(8)
PAIRS = [
    (np.float32, E4M3),
    (np.float32, E5M2),
    (np.float32, HIF8),
    (np.float16, HIF8),
    (ml_dtypes.bfloat16, E2M1),
    (ml_dtypes.bfloat16, E1M2),
    (np.complex64, ml_dtypes.complex32),
]
pytestmark = pytest.mark.filterwarnings("ignore:(overflow|invalid value) encountered")


@pytest.fixture(scope="module")
def kernel():
    return ascsim.Kernel(KERNELS / "formats.cpp", soc="Ascend950")


def every_value(dtype):
    return np.arange(16 if dtype in (E2M1, E1M2) else 256, dtype=np.uint8).view(dtype)


def finite_values(dtype):
    values = every_value(dtype).astype(np.float64)
    return np.unique(values[np.isfinite(values)])


def boundaries(dtype):
    """Each value, each tie, those beyond the largest value, and the floats beside them all."""
    values = finite_values(dtype)
    top = values[-1]
    points = np.float32([*values, *(values[1:] + values[:-1]) / 2, *top * np.linspace(1, 1.5, 29)])
    points = np.concatenate([points, np.nextafter(points, np.float32(np.inf)), np.nextafter(points, np.float32(0))])
    return np.concatenate([points, -points])


def assert_same(actual, expected):
    """A NaN may have any bits."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    is_nan = np.isnan(expected.astype(np.float32))
    np.testing.assert_array_equal(np.isnan(actual.astype(np.float32)), is_nan)
    np.testing.assert_array_equal(actual[~is_nan].view(np.uint8), expected[~is_nan].view(np.uint8))


def cast(kernel, pair, x, mode):
    widens = x.dtype == PAIRS[pair][1]
    to = PAIRS[pair][0 if widens else 1]
    pieces = np.split(x, range(4096, x.size, 4096))
    return np.concatenate([kernel(one, Output(to, one.size), one.size, pair, widens, mode, False) for one in pieces])


@pytest.mark.parametrize("dtype", TINY)
def test_the_host_rounds_as_the_packages_do(dtype):
    x = boundaries(dtype)
    if dtype is E8M0:
        x = x[x >= 2.0**-126]  # Below that, the packages disagree with each other.
    # One value at a time, as `values` refuses what the type cannot hold.
    made = np.concatenate([ascsim.generate(f"iota:{float(one).hex()},0", dtype, 1) for one in x if one != 0])
    assert_same(made, x[x != 0].astype(dtype))


@pytest.mark.parametrize("dtype", TINY)
def test_the_host_reads_every_value_as_the_packages_do(dtype):
    values = every_value(dtype)
    values = values[np.isfinite(values.astype(np.float32))]
    accuracy = ascsim.diff(values, values.copy(), reference=values.astype(np.float64))
    (output,) = accuracy.outputs.values()
    assert accuracy.passed
    assert output["accuracy"]["actual"]["max_abs_error"] == 0


@pytest.mark.parametrize("pair", range(6))
def test_a_kernel_casts_as_the_packages_do(kernel, pair):
    wide, narrow = PAIRS[pair]
    values = every_value(narrow)
    assert_same(cast(kernel, pair, values, NONE), values.astype(np.float32).astype(wide))
    if wide is np.float32:
        x = np.concatenate([boundaries(narrow), np.float32([np.inf, -np.inf, np.nan, 1e-40, -3e38])])
    else:
        x = np.arange(65536, dtype=np.uint16).view(wide)
    expected = x.astype(np.float32).astype(narrow)
    if narrow in (E2M1, E1M2):
        expected[np.isnan(x.astype(np.float32))] = 0  # The packages give either zero.
    assert_same(cast(kernel, pair, x, ROUND if narrow is HIF8 else RINT), expected)


@pytest.mark.parametrize("pair", [4, 5])
def test_the_other_modes_of_four_bits_pick_the_right_neighbour(kernel, pair):
    wide, narrow = PAIRS[pair]
    x = np.arange(65536, dtype=np.uint16).view(wide)
    x = x[~np.isnan(x.astype(np.float32))]
    grid = finite_values(narrow)
    exact = np.clip(x.astype(np.float64), grid[0], grid[-1])
    below, above = grid[np.searchsorted(grid, exact, "right") - 1], grid[np.searchsorted(grid, exact)]
    goes_up = (exact - below > above - exact) | ((exact - below == above - exact) & (exact > 0))
    for mode, expected in [
        (FLOOR, below),
        (CEIL, above),
        (TRUNC, np.where(exact < 0, above, below)),
        (ROUND, np.where(goes_up, above, below)),
    ]:
        assert_same(cast(kernel, pair, x, mode), np.copysign(expected, exact).astype(np.float32).astype(narrow))


@pytest.mark.parametrize("pair, mode", [(0, RINT), (1, RINT), (2, ROUND), (2, HYBRID)])
def test_ranges_hold_the_neighbours_of_an_assumed_root(kernel, pair, mode, tmp_path):
    narrow = PAIRS[pair][1]
    grid = finite_values(narrow)
    grid = grid[grid > 0]
    roots = np.float32([*grid, *(grid[1:] + grid[:-1]) / 2])
    kernel.run(roots * roots, Output(narrow, roots.size), roots.size, pair, False, mode, True).save(tmp_path / "case")
    case = ascsim.load_case(tmp_path / "case")
    ((low, high),) = case.ranges.values()
    devices = [cast(kernel, pair, np.nextafter(roots, np.float32(end)), mode) for end in (0, np.inf)]
    if mode != HYBRID:
        assert_same(low, devices[0])
        assert_same(high, devices[1])
    assert all(ascsim.diff(case, device).passed for device in devices)
    assert not ascsim.diff(case, np.roll(devices[0], 4)).passed
    assert "Cast" in case.explain(f"{next(iter(case.outputs))}[{roots.size - 1}]")


def test_a_complex_output_has_the_ranges_of_its_parts(kernel, tmp_path):
    x = np.complex64([4 + 9j, 2 + 16j])
    kernel.run(x, Output("complex32", 2), 2, 6, False, RINT, True).save(tmp_path / "case")
    case = ascsim.load_case(tmp_path / "case")
    (y,) = case.outputs.values()
    assert y.view(np.float16).tolist() == np.float16([2, 3, 2**0.5, 4]).tolist()
    ((low, high),) = case.ranges.values()
    assert (low.dtype, high.shape) == (y.dtype, y.shape)
    assert ascsim.diff(case, y.copy()).passed
    (name,) = case.outputs
    assert f"'{name}[1]'" in str(ascsim.diff(case, np.complex64([2 + 3j, 2**0.5 + 5j]).astype(y.dtype)))
    assert "1.414+4j" in case.explain(f"{name}[1]")


@pytest.mark.parametrize("dtype", [*TINY, ml_dtypes.complex32, np.complex64])
def test_files_go_to_numpy_and_back(dtype, tmp_path):
    array = ascsim.generate("bits", dtype, (3, 5))
    assert array.dtype == dtype
    np.save(tmp_path / "theirs.npy", array)
    np.savez(tmp_path / "theirs.npz", array)
    for name in ("ours.npy", "ours.bin"):
        ascsim.save_tensor(tmp_path / name, array)
    assert np.load(tmp_path / "ours.npy").tobytes() == array.tobytes()
    assert (tmp_path / "ours.bin").stat().st_size == (8 if dtype in (E2M1, E1M2) else array.nbytes)
    for name in ("theirs.npy", "theirs.npz", "ours.npy", "ours.bin"):
        assert ascsim.load_tensor(tmp_path / name, dtype, (3, 5)).tobytes() == array.tobytes()


@pytest.mark.parametrize(
    "name, shape, values",
    [
        ("F8_E4M3", [2], [448, -1]),
        ("F8_E5M2", [2], [np.nan, -0.5]),
        ("F8_E8M0", [2], [0.5, 2.0**57]),
        ("F4", [2, 2], [[-4, 6], [0, -1.5]]),
    ],
)
def test_safetensors_name_these_types(name, shape, values, tmp_path):
    header = json.dumps({"x": {"dtype": name, "shape": shape, "data_offsets": [0, 2]}}).encode()
    (tmp_path / "t.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + b"\x7e\xb8")
    np.testing.assert_array_equal(ascsim.load_tensor(tmp_path / "t.safetensors").astype(np.float64), values)


def test_each_part_of_a_big_endian_complex_number_is_swapped(tmp_path):
    np.save(tmp_path / "t.npy", np.array([1 + 2j], ">c8"))
    assert ascsim.load_tensor(tmp_path / "t.npy").tolist() == [1 + 2j]


def test_complex_numbers_are_compared_by_their_parts(tmp_path):
    np.save(tmp_path / "a.npy", np.complex64([1 + 2j, complex(3, np.nan)]))
    np.save(tmp_path / "b.npy", np.complex64([1 + (2 + 2**-21) * 1j, complex(3, -np.nan)]))
    (output,) = outputs_of(tmp_path, "a.npy", "b.npy")
    assert (output["different"], output["shape"], output["complex_parts"]) == (1, [2, 2], True)
    assert "[0,1]" in diff(tmp_path, "a.npy", "b.npy").stdout
    assert [diff(tmp_path, "a.npy", "b.npy", f"--rule=ulp:{n}").returncode for n in (1, 2)] == [1, 0]


@pytest.mark.parametrize("dtype", TINY)
def test_neighbours_are_one_step_apart(dtype):
    values = finite_values(dtype).astype(np.float32).astype(dtype)
    assert ascsim.diff(values[1:], values[:-1], rule="ulp:1").passed
    assert not ascsim.diff(values[2:], values[:-2], rule="ulp:1").passed
    with pytest.raises(ascsim.Error, match="has no tolerance under this rule"):
        ascsim.diff(values, values.copy(), rule="mixed")


@pytest.mark.parametrize("dtype", TINY)
def test_rounding_is_accurate_and_truncation_is_not(dtype):
    exact = np.random.default_rng(0).uniform(0.5, 1.75, 1024).astype(np.float32)
    grid = finite_values(dtype)
    truncated = grid[np.searchsorted(grid, exact, "right") - 1].astype(np.float32)
    for values, passes in [(exact, True), (truncated, False)]:
        assert ascsim.diff(values.astype(dtype), values.astype(dtype), reference=exact).passed == passes


@pytest.mark.parametrize("dtype", TINY)
def test_generators_give_what_the_format_has(dtype):
    everything = every_value(dtype).astype(np.float32)
    special = ascsim.generate("special", dtype, 32).astype(np.float32)
    for test in (np.isnan, np.isinf):
        assert test(special).any() == test(everything).any()
    assert {finite_values(dtype)[0], finite_values(dtype)[-1], 1} <= set(special.tolist())
    assert np.isfinite(ascsim.generate("uniform", dtype, 256).astype(np.float32)).all()
    grid = finite_values(dtype)
    ties = ascsim.generate(f"ties:{np.dtype(dtype).name}", "float32", 64).astype(np.float64)
    assert np.isin(ties[np.abs(ties) < grid[-1]], (grid[1:] + grid[:-1]) / 2).all()


def test_generators_of_complex_numbers():
    assert ascsim.generate("values:1-2j,3", "complex64", 3).tolist() == [1 - 2j, 3, 1 - 2j]
    assert ascsim.generate("iota", "complex64", 2).tolist() == [1j, 2 + 3j]


def test_pytorch_has_its_own_forms():
    torch = pytest.importorskip("torch")
    from ascsim._tensors import to_numpy, to_torch

    for name in ("float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "complex32", "complex64"):
        tensor = torch.tensor([0.5, 2.0]).to(getattr(torch, name))
        assert to_numpy(tensor).astype(np.complex64).tolist() == [0.5, 2]
        assert to_torch(to_numpy(tensor)).dtype == tensor.dtype
    pairs = to_torch(np.float32([1, -6]).astype(E2M1))
    assert (pairs.dtype, pairs.view(torch.uint8).tolist()) == (torch.float4_e2m1fn_x2, [0xF2])
    assert to_numpy(pairs).tolist() == [1, -6]


def test_the_case_runner_makes_and_packs_these_types(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(Path(__file__).parents[2] / "src/harness/cases"), *sys.path])
    import case_model
    import ttk_cases

    generator = case_model.Generator(type("Job", (), {"most_bytes": 1 << 20}), "case")
    for name in [*case_model.PACKAGED_TYPES, "complex64"]:
        values = generator.uniform(case_model.dtype_named(name), (5, 3), -1000, 1000)
        assert (values.dtype.name, values.shape) == (name, (5, 3))
        assert len(case_model.device_bytes(values)) == (8 if name.startswith(("int4", "float4")) else values.nbytes)
        assert np.isfinite(np.abs(values.astype(np.complex64 if "complex" in name else np.float32))).all()
    assert case_model.device_bytes(np.float32([1, -6, 0.5]).astype(E2M1)) == b"\xf2\x01"
    numbers = np.complex64([1 + 2j]).astype(ml_dtypes.complex32)
    assert ttk_cases.for_script(numbers).tolist() == [[1, 2]]
    assert case_model.converted(np.float16([[1, 2]]), numbers.dtype).tobytes() == numbers.tobytes()


def test_an_operator_runs_a_table_of_these_types(tmp_path):
    names = ["float8_e4m3fn", "float8_e8m0", "hifloat8", "float4_e2m1", "complex32", "complex64"]
    op = shutil.copytree(KERNELS / "twice", tmp_path / "math/twice")
    host, source = op / "op_host/twice.cpp", op / "op_kernel/twice.cpp"
    types = ", ".join(f"ge::DT_{name.upper()}" for name in names)
    host.write_text(host.read_text().replace("ge::DT_INT32", types).replace("ascend910b", "ascend950"))
    source.write_text(
        source.read_text().replace("<int32_t>", "<DTYPE_X>").replace("__ int32_t", "__ DTYPE_X").replace("2 * ", "")
    )
    (op / "tests/st").mkdir(parents=True)
    (op / "tests/st/golden.py").write_text(
        """__golden__ = {"kernel": {"twice": "copy"}}
def copy(x, testcase_name, **others):
    return x[::-1] if testcase_name.startswith("wrong") else x
"""
    )
    rows = [
        f"""{kind}_{name},"((32,),)","('{name}',)","((32,),)","('{name}',)"\n"""
        for name in names
        for kind in ("right", "wrong")
    ]
    table = op / "tests/st/ttk_kernel_twice_st.csv"
    table.write_text("testcase_name,input_shapes,input_dtypes,output_shapes,output_dtypes\n" + "".join(rows))
    command(
        tmp_path,
        "test",
        table,
        "--soc=Ascend950",
        "--cases=12",
        "--python",
        sys.executable,
        "--json=report.json",
        status=1,
    )
    (file,) = json.loads((tmp_path / "report.json").read_text())["files"]
    assert [test["cause"] for test in file["tests"]] == ["passed", "mismatch"] * len(names)


def test_a_kernel_prints_their_values(capfd):
    show = ascsim.Kernel.from_string(
        """#include "kernel_operator.h"
        using Limits = AscendC::NumericLimits<bfloat16_t>;
        static_assert(Limits::Lowest() == -0x1.FEp127 && Limits::Min() == 0x1p-126 && Limits::DeNormMin() == 0x1p-133);
        __global__ __aicore__ void show(GM_ADDR x, GM_ADDR z, __gm__ float* y) {
          AscendC::GlobalTensor<fp4x2_e2m1_t> small;
          AscendC::GlobalTensor<complex64> numbers;
          small.SetGlobalBuffer((__gm__ fp4x2_e2m1_t*)x);
          numbers.SetGlobalBuffer((__gm__ complex64*)z);
          AscendC::DumpTensor(small, 0, 2);
          AscendC::DumpTensor(numbers, 1, 1);
          AscendC::printf("%g\\n", hifloat8_t(14));
          *y = AscendC::Cast(small.GetValue(1));
        }""",
        soc="Ascend950",
    )
    assert show(np.float32([1.5, -6]).astype(E2M1), np.complex64([1 - 2j]), Output("float32", 1)).tolist() == [-6]
    ctypes.CDLL(None).fflush(None)
    assert {"[1.500000, -6.000000]", "[1.000000-2.000000j]", "14"} <= set(capfd.readouterr().out.splitlines())
