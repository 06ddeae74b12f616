"""SIMT's functions have the names of the C library's. Device code gets the first kind, and host code the second."""

import ctypes
import re
from pathlib import Path

import numpy as np
import pytest
from commands import ascsim, run
from programs import HEAD, build, start

from ascsim import Kernel, Output

ROOT = Path(__file__).parents[2]

# The device's tanhf and expm1f lose a small argument, its copysignf ignores the sign of a zero, and its sqrtf flushes.
PROGRAM = """
struct Own {
  __aicore__ float fabsf(float x) const { return ::fabsf(x) + 10; }
};
__simt_vf__ inline void Thread(__gm__ float* y, float small) {
  const float y0f = 3;
  const auto sign = [](float x) { return ::copysignf(x, -0.0f); };
  y[0] = tanhf(small) + expm1f(1e-10f) + sqrtf(1e-40f) + __sqrtf(1e-40f);
  y[1] = sign(y0f);
  y[2] = Own().fabsf(-1);
  y[3] = isnan(small) + 2 * signbit(-small) + labs(-4);
  sincosf(0, y + 4, y + 5);
}
__global__ __vector__ void isnan(__gm__ float* y, float small) { asc_vf_call<Thread>(dim3(1), y, small); }
%s
using namespace std;
int main(int count, char**) {
  float *y, back[6];
  const float small = 1e-10f * count;
  aclrtMalloc((void**)&y, sizeof(back), ACL_MEM_MALLOC_HUGE_FIRST);
  isnan<<<1, nullptr, nullptr>>>(y, small);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(back, sizeof(back), y, sizeof(back), ACL_MEMCPY_DEVICE_TO_HOST);
  for (float x : back) ::printf("%%g ", x);
  ::printf("| %%g %%g %%d %%d\\n", tanhf(small), copysignf(3, -0.0f), isinf(1e300 * count), std::signbit(-small));
  return aclrtFree(y);
}
"""


@pytest.mark.parametrize(("before", "after"), [("#include <math.h>\n", ""), ("", "#include <cmath>")])
def test_only_host_code_gets_the_c_library(tmp_path, before, after):
    (tmp_path / "k.asc").write_text("#include <cstdio>\n" + before + HEAD + PROGRAM % after)
    ascsim(tmp_path, "cc", "k.asc", "--soc", "Ascend950")
    assert start(tmp_path) == "0 3 11 6 0 1 | 1e-10 -3 0 1\n"


def test_device_code_imports_nothing_of_the_c_librarys_mathematics(tmp_path):
    header = (ROOT / "include/ascendc/simt/mathematics.h").read_text()
    rows = re.findall(r"^ASCSIM_(UNARY|BINARY|OF_ONE)\((?:(?:bool|int|long|long long), )?(\w+),", header, re.MULTILINE)
    calls = [f"{name}({'y[0], y[1]' if kind == 'BINARY' else 'y[0]'})" for kind, name in rows]
    calls += ["fmaf(y[0], y[1], y[2])", "ldexpf(y[0], n)", "scalbnf(y[0], n)", "scalblnf(y[0], n)", "jnf(n, y[0])"]
    calls += ["ynf(n, y[0])", "modff(y[0], y)", "frexpf(y[0], &n)", "remquof(y[0], y[1], &n)", "sqrt(y[0])"]
    assert len(calls) > 95
    body = "".join(f"  y[{index + 3}] = {call};\n" for index, call in enumerate(calls))
    text = f"#include <math.h>\n__simt_vf__ inline void Thread(__gm__ float* y, int n) {{\n{body}}}\n"
    text += "__global__ __vector__ void Kernel(__gm__ float* y, int n) { asc_vf_call<Thread>(dim3(1), y, n); }\n"
    build(tmp_path, text, "-c", "-o", "k.o", "--soc", "Ascend950")
    imports = run(tmp_path, "nm", "--undefined-only", "--just-symbols", "k.o").split()
    assert any("Lgamma" in name for name in imports)
    libm, libc = ctypes.CDLL("libm.so.6"), ctypes.CDLL("libc.so.6")
    assert [name for name in imports if hasattr(libm, name) and not hasattr(libc, name)] == []


def test_an_entry_can_have_a_name_that_math_h_overloads():
    text = '#include <math.h>\n#include "kernel_operator.h"\n'
    text += "__simt_vf__ inline void Thread(__gm__ float* y) { y[0] = isinf(1 / y[0]) + floorf(2.5f); }\n"
    text += "__global__ __vector__ void isinf(__gm__ float* y) { asc_vf_call<Thread>(dim3(1), y); }\n"
    assert Kernel.from_string(text, soc="Ascend950")(Output(initial=np.zeros(1, np.float32))).tolist() == [3]
