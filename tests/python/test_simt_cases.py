"""SIMT functions in a vector kernel, as golden cases: their pipe, evidence, ranges and explanations."""

import json
from fractions import Fraction

import numpy as np
import pytest
from commands import ascsim, run_project, write_case

import ascsim as package

KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
enum Mode { kSum, kNoEvent, kProduct, kUnfused, kQuotient, kAtomicSum, kWarpSum, kAfterExp, kHalves, kOneHalf };
__simt_callee__ inline float Unfused(float a, float b) {
#pragma clang fp contract(off)
  return a * b - a;
}
__simt_vf__ LAUNCH_BOUND(64) void Work(__ubuf__ float* a, __gm__ float* x, __gm__ float* y, int mode) {
  const uint32_t i = Simt::GetBlockIdx() * Simt::GetThreadNum() + Simt::GetThreadIdx();
  const float own = a[threadIdx.x];  // line 10
  const float other = x[127 - i];
  const float product = own * other;
  if (mode == kProduct) y[i] = product - own;
  if (mode == kUnfused) y[i] = Unfused(own, other);
  if (mode == kQuotient) y[i] = own / other;
  if (mode == kWarpSum) y[i] = asc_reduce_add(own);
  if (mode == kAfterExp) y[i] = -own;
  if (mode <= kNoEvent) y[i] = own + other;  // line 18
  if (mode == kHalves) y[i] = half(own) * half(other) - half(own);
  if (mode == kOneHalf) y[i] = half(own) * half(other);
  if (mode != kAtomicSum) return;
  y[i] = 0;
  asc_syncthreads();
  asc_atomic_add(y + blockIdx.x * 64, own);
}
__global__ __vector__ void k(GM_ADDR x, GM_ADDR y, int mode) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 64);
  GlobalTensor<float> in; in.SetGlobalBuffer((__gm__ float*)x);
  DataCopy(a, in[GetBlockIdx() * 64], 64);
  if (mode != kNoEvent) PipeBarrier<PIPE_ALL>();
  if (mode == kAfterExp) Exp(a, a, 64);
  asc_vf_call<Work>(dim3(64), (__ubuf__ float*)a.GetPhyAddr(), (__gm__ float*)x, (__gm__ float*)y, mode);
}
"""
SUM, NO_EVENT, PRODUCT, UNFUSED, QUOTIENT, ATOMIC_SUM, WARP_SUM, AFTER_EXP, HALVES, ONE_HALF = range(10)
RANDOM = np.random.default_rng(2)
X = RANDOM.uniform(0.5, 2, 128).astype("f4")
OTHER = X[::-1]


def make(folder, mode, status=0):
    (folder / "k.cpp").write_text(KERNEL)
    np.save(folder / "x.npy", X)
    arguments = [{"input": "x", "file": "x.npy"}, {"output": "y", "dtype": "float32", "shape": [128]}, mode]
    text = {"kernel": "k.cpp", "soc": "Ascend950", "blocks": 2, "arguments": arguments}
    (folder / "case.json").write_text(json.dumps(text))
    return ascsim(folder, "run", "case.json", "-o", "case", status=status)


def stored(folder, mode):
    make(folder, mode)
    case = package.load_case(folder / "case")
    assumed = {name for name, label in case.evidence.items() if label == "assumed"}
    return case.outputs["y"], case.ranges.get("y"), assumed


def assert_holds(ranges, values):
    assert (ranges[0] <= values).all() and (values <= ranges[1]).all()


def steps(values, count):
    return (values.view("i4") + count).view("f4")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [(SUM, X + OTHER), (UNFUSED, X * OTHER - X), (ONE_HALF, (X.astype("f2") * OTHER.astype("f2")).astype("f4"))],
)
def test_what_cannot_be_fused_assumes_nothing(tmp_path, mode, expected):
    y, ranges, assumed = stored(tmp_path, mode)
    assert (y.tobytes(), ranges, assumed) == (expected.tobytes(), None, set())


def test_a_range_holds_the_fused_form_and_the_other(tmp_path):
    y, (low, high), assumed = stored(tmp_path, PRODUCT)
    exact = [Fraction(float(a)) * Fraction(float(b)) - Fraction(float(a)) for a, b in zip(X, OTHER, strict=True)]
    fused = np.array([float(value) for value in exact]).astype("f4")  # 48 bits are exact in a double.
    assert y.tobytes() == (X * OTHER - X).tobytes() and (y != fused).any()
    assert assumed == {"950 SIMT product and sum"}
    assert (low.tobytes(), high.tobytes()) == (np.minimum(y, fused).tobytes(), np.maximum(y, fused).tobytes())


def test_so_does_a_range_of_halves(tmp_path):
    y, ranges, assumed = stored(tmp_path, HALVES)
    a, b = X.astype("f2"), OTHER.astype("f2")
    fused = (a.astype("f8") * b - a).astype("f2")
    assert y.tobytes() == (a * b - a).astype("f4").tobytes() and (y != fused).any()
    assert assumed == {"950 SIMT product and sum"}
    assert_holds(ranges, fused)


def test_a_quotient_may_be_one_step_off(tmp_path):
    y, (low, high), assumed = stored(tmp_path, QUOTIENT)
    assert (y.tobytes(), assumed) == ((X / OTHER).tobytes(), {"950 SIMT division"})
    assert (low.tobytes(), high.tobytes()) == (steps(y, -1).tobytes(), steps(y, 1).tobytes())


def test_threads_carry_on_the_range_of_a_vector_call(tmp_path):
    y, (low, high), _ = stored(tmp_path, AFTER_EXP)
    assert y.tobytes() == (-np.exp(X.astype("f8")).astype("f4")).tobytes()
    assert (low.tobytes(), high.tobytes()) == (steps(y, 1).tobytes(), steps(y, -1).tobytes())


@pytest.mark.parametrize(("mode", "terms", "name"), [(ATOMIC_SUM, 64, "atomic add"), (WARP_SUM, 32, "warp sum")])
def test_a_range_holds_the_sums_of_other_orders(tmp_path, mode, terms, name):
    y, (low, high), assumed = stored(tmp_path, mode)
    assert assumed == {f"950 SIMT {name}"}
    for _ in range(200):
        rows = RANDOM.permuted(X.reshape(-1, terms), axis=1)
        while mode == WARP_SUM and rows.shape[1] > 1:
            rows = rows[:, ::2] + rows[:, 1::2]
        assert_holds((low[::terms], high[::terms]), np.cumsum(rows, axis=1, dtype="f4")[:, -1])
    # The worst case of 64 terms is about 2 * 64 roundings of 2^-24 each, on either side.
    assert ((high - low)[::terms] < y[::terms] * 2**-14).all()


def test_threads_are_on_the_vector_pipe(tmp_path):
    output = make(tmp_path, NO_EVENT, status=3)
    assert "k.cpp:10: error: ThreadLoad on V reads" in output and "[pipe-race]\n  on block 0, thread 0" in output
    assert "MTE2_V" in output


def test_explain_names_the_thread_and_what_it_read(tmp_path):
    make(tmp_path, SUM)
    text = ascsim(tmp_path, "explain", "case", "y[69]")
    assert "k.cpp:18: ThreadStore, on block 1, thread 5, instruction" in text
    reads = [line for line in text.splitlines() if "before it" in line]
    assert len(reads) == 2 and "k.cpp:11" in reads[0] and f"x[58] = {X[58]!s}" in reads[0] and "k.cpp:10" in reads[1]


PURE = """__global__ void reverse(const float* x, float* y) {
  extern __ubuf__ float row[];
  const uint32_t first = (blockIdx.y * gridDim.x + blockIdx.x) * 32, own = threadIdx.y * blockDim.x + threadIdx.x;
  row[own] = x[first + own];
  asc_syncthreads();
  y[first + own] = row[31 - own];
}
"""
REVERSED = X.reshape(4, 32)[:, ::-1].tobytes()
GRID = {"blocks": [2, 2], "threads_per_block": [8, 4], "dyn_ubuf_size": 128}


def test_a_pure_simt_kernel_is_stored_replayed_and_exported(tmp_path):
    (tmp_path / "k.asc").write_text(PURE)
    np.save(tmp_path / "x.npy", X)
    arguments = [{"input": "x", "file": "x.npy"}, {"output": "y", "dtype": "float32", "shape": [128]}]
    write_case(tmp_path, "case", "k.asc", arguments, soc="Ascend950", **GRID)
    assert package.load_case(tmp_path / "case").outputs["y"].tobytes() == REVERSED
    ascsim(tmp_path, "regress", "case")
    assert "on block 3, thread (1, 2, 0)" in ascsim(tmp_path, "explain", "case", "y[113]")
    ascsim(tmp_path, "export", "case", "-o", "project")
    run_project(tmp_path / "project")
    ascsim(tmp_path, "diff", "case", "project/results/case")


def test_a_pure_simt_kernel_runs_from_python():
    kernel = package.Kernel.from_string(PURE, soc="Ascend950", simt=True)
    y = package.Output("float32", X.shape)
    assert kernel(X, y, **GRID).tobytes() == REVERSED
    with pytest.raises(package.KernelFault, match="of a 96-byte buffer"):
        kernel(X, y, **GRID | {"dyn_ubuf_size": 96})
    with pytest.raises(package.Error, match="is launched with a number of threads"):
        kernel(X, y, blocks=4)
