"""The Ascend950's SSBuf, arrays in the memories of its Cube, and values that pass between its cores."""

import json

import numpy as np
from commands import ascsim
from programs import build, findings, start

from ascsim import Kernel, Output

PROGRAM = """
__global__ __mix__(1, 2) void Pass(__gm__ uint32_t* y, uint32_t last) {
  auto* words = (volatile __ssbuf__ uint32_t*)GetSsbufBaseAddr();
  if ASCEND_IS_AIV {
    if (GetSubBlockIdx() == 0) *reinterpret_cast<__ssbuf__ uint32_t*>(0) = 10 + GetBlockIdx();
    if (GetSubBlockIdx() == 1) *(__ssbuf__ uint32_t*)(last * 4) = 100;
    CrossCoreSetFlag<4, PIPE_S>(3);
    while (words[8] != 7) continue;
  } else {
    CrossCoreWaitFlag<4, PIPE_S>(3), CrossCoreWaitFlag<4, PIPE_S>(16 + 3);
    y[16 * GetBlockIdx()] = words[0] + words[last];
    words[8] = 7;
  }
}
int main(int count, char**) {
  uint32_t *y, back[32] = {};
  aclrtMalloc((void**)&y, sizeof(back), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(y, sizeof(back), 0, sizeof(back));
  Pass<<<2, nullptr, nullptr>>>(y, 766 + count);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(back, sizeof(back), y, sizeof(back), ACL_MEMCPY_DEVICE_TO_HOST);
  ::printf("%u %u\\n", back[0], back[16]);
  return aclrtFree(y);
}
"""


def test_each_block_has_its_own_and_stays_within_it(tmp_path):
    build(tmp_path, PROGRAM, "--soc", "Ascend950")
    assert start(tmp_path, ASCSIM_THREADS="1") == "110 112\n"  # The poll has to give way.
    assert "writes bytes [3072, 3076) of SSBuf" in findings(start(tmp_path, "past the end", status=3))[6]


ARRAYS = """
#include "c_api/asc_simd.h"
__global__ __cube__ void Square(__gm__ float* y, __gm__ half* x) {
  __cbuf__ half other[48], l1[256];
  __ca__ half unused[16];
  __ca__ half a[256];
  __cb__ half b[256];
  __cc__ float c[256];
  asc_set_gm2l1_nz_para(16ULL << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz_sync(l1, x, 32, 0, 16, 16, 0, false);
  asc_copy_gm2l1_sync(other, x, 1, 3, 0, 0, 0);
  asc_copy_l12l0a_sync(a, l1, 0, 0, 1, 1, 1, 1);
  asc_copy_l12l0b_transpose_sync(b, l1, 0, 0, 1, 1, 1, 1);
  asc_mmad_sync(c, a, b, 16, 16, 16, 0, false, false, true);
  asc_set_l0c2gm_nz2nd(1, 0, 0);
  asc_copy_l0c2gm(y, c, 16, 16, 16, 16, 0, 0, 0, 0, 0, false, true, (uint64_t)QuantMode_post::NoConv, 0, false, 0,
                  false, false, false, false);
}
"""


def test_arrays_lie_in_the_cubes_memories(tmp_path):
    (tmp_path / "k.asc").write_text(ARRAYS)
    x = np.random.default_rng(1).integers(-9, 9, (16, 16)).astype("f2")
    y = Kernel(tmp_path / "k.asc", soc="Ascend950")(Output("float32", (16, 16)), x)
    np.testing.assert_array_equal(y, x.astype("f4") @ x)


ACROSS = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(1, 2) void Across(__gm__ float* y, __gm__ float* x) {
  LocalTensor<float> l1(TPosition::A1, 0, 8), ub(TPosition::VECCALC, 0, 8);
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(x), to.SetGlobalBuffer(y);
  if ASCEND_IS_AIC {
    DataCopy(l1, from, 8);
    PipeBarrier<PIPE_ALL>();
    DumpTensor(LocalTensor<float>(TPosition::C2, 0, 16), 5, 1);
    DataCopyL1ToUB<float, 1>(ub, l1, 8);
    CrossCoreSetFlag<4, PIPE_MTE1>(16);
  } else if (GetSubBlockIdx() == 1) {
    CrossCoreWaitFlag<4, PIPE_V>(0);
    Adds(ub, ub, 1.0f, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, ub, 8);
  }
}
"""


def test_explain_follows_a_value_from_core_to_core(tmp_path):
    (tmp_path / "k.cpp").write_text(ACROSS)
    np.save(tmp_path / "x.npy", np.arange(40, 48, dtype="f4"))
    arguments = [{"output": "y", "dtype": "float32", "shape": [8]}, {"input": "x", "file": "x.npy"}]
    case = {"kernel": "k.cpp", "soc": "Ascend950", "blocks": 1, "arguments": arguments}
    (tmp_path / "case.json").write_text(json.dumps(case))
    assert "position=BIAS" in ascsim(tmp_path, "run", "case.json", "-o", "case")
    text = ascsim(tmp_path, "explain", "case", "y[3]")
    assert "k.cpp:15: Adds" in text and "x[3] = 43" in text, text
