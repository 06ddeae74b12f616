"""The passes for the host, cube cores and vector cores, and what joins them."""

import re
import subprocess

import pytest
from commands import PREFIX, ascsim
from programs import HEAD, build, findings, marks, start

PASSES = """#include <cstdio>
struct Greeter { Greeter() { std::puts("constructed"); } } greeter;
inline [aicore] const char* Side() {
#if defined(__DAV_C220_CUBE__) && !defined(__DAV_VEC__)
  return "cube";
#elif defined(__DAV_C220_VEC__) && !defined(__DAV_CUBE__)
  return "vector";
#else
  return "both or neither";
#endif
}
__forceinline__ [host, aicore] int Arch() {
#ifdef __NPU_ARCH__
  return __NPU_ARCH__;
#else
  return 0;
#endif
}
#if __NPU_ARCH__ != 2201
__simd_vf__ inline void OfAnotherChip(__ubuf__ float* x) { Reg::RegTensor<float> unknown; }
#endif
struct Engine {
  int base;
  __aicore__ Engine(int start) : base{start} {
#include "steps.h"
#pragma unroll
    for (int i = 0; i < STEPS; ++i) ++base;
  }
  template <int32_t kCore = g_coreType> __aicore__ inline int operator()();
  template <> __aicore__ inline int operator()<AIC>() { return base + 10; }
  template <> __aicore__ inline int operator()<AIV>() { return base + 20; }
};
__aicore__ int Elsewhere();
static __global__ __mix__(1, 1) void Mixed(int start, float) {
  if ASCEND_IS_AIV { CrossCoreWaitFlag(0); }
  AscendC::printf("%s %d %d %d %d\\n", Side(), Arch(), Engine(start)(), Elsewhere(), (int)sizeof(__bf16));
  if ASCEND_IS_AIC { CrossCoreSetFlag<2, PIPE_FIX>(0); }
}
namespace {
template <class T, bool kCube> __global__ __aicore__ void Either(T value) {
  if constexpr (kCube) { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY); }
  else { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY); }
  AscendC::printf("%s %d\\n", Side(), (int)sizeof(value));
}
}
constexpr uint8_t kBytes[] = {5};
template <const uint8_t* kFirst> __global__ __vector__ void Constant() { AscendC::printf("%d\\n", *kFirst); }
template <int kNumber> static __global__ __vector__ void Static() { AscendC::printf("%d\\n", kNumber); }
template <class T> void Launch() { Either<T, sizeof(T) == 1><<<1, nullptr, nullptr>>>(T()); }
int main() {
  std::printf("host %d\\n", Arch());
  Mixed<<<1, nullptr, nullptr>>>(1, 0.0f);
  Launch<int8_t>();
  Launch<int64_t>();
  Constant<kBytes><<<1, nullptr, nullptr>>>();
  Static<6><<<1, nullptr, nullptr>>>();
  Static<7><<<1, nullptr, nullptr>>>();
  return aclrtSynchronizeStream(nullptr);
}
"""


@pytest.mark.parametrize("cxx", ["g++", "clang++"])
def test_each_pass_has_its_own_macros_and_code(tmp_path, cxx):
    (tmp_path / "steps.h").write_text("#define STEPS 1\n")
    (tmp_path / "other.asc").write_text(HEAD + "__aicore__ int Elsewhere() { return g_coreType; }\n")
    ascsim(tmp_path, "cc", "-dc", "other.asc", "--cxx", cxx)
    assert build(tmp_path, PASSES, "other.o", "--cxx", cxx) == ""
    lines = ["constructed", "host 0", "cube 2201 12 1 2", "vector 2201 22 2 2", "cube 1", "vector 8", "5", "6", "7"]
    assert start(tmp_path).splitlines() == lines


def test_a_header_of_one_core_is_a_dependency(tmp_path):
    (tmp_path / "for_cube.h").write_text("")
    text = '#ifdef __DAV_CUBE__\n#include "for_cube.h"\n#endif\n__global__ __cube__ void Kernel() {}\n'
    build(tmp_path, text, "-c", "-MMD")
    assert "for_cube.h" in (tmp_path / "k.d").read_text()


def test_only_a_needed_pass_has_to_compile(tmp_path):
    text = "#ifdef __DAV_CUBE__\n#error no cube\n#endif\n__global__ %s void Kernel() {}\n"
    build(tmp_path, text % "__vector__", "-c")
    assert "no cube" in build(tmp_path, text % "__mix__(1, 2)", "-c", status=2)


ADDRESSES = """using Floats = LocalTensor<float>;
template <void (*call)(const Floats&, const Floats&, const int32_t&)>
__aicore__ inline void Apply(const Floats& x, int32_t count) {
  call(x, x, count);  // Abs
}
__global__ __vector__ void Kernel(int which) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 32);
  const Floats x = buffer.Get<float>();
  void (*fill)(const Floats&, const float&, const int32_t&) = Duplicate<float>;
  void (*barrier)() = PipeBarrier<PIPE_ALL>;
  fill(x, -2.0f, 8);
  Apply<Abs>(x, 8);
  barrier();
  AscendC::printf("%f\\n", x.GetValue(7));
  Apply<Abs>(x, 16);
  fill(x, 0.0f, 24);  // Duplicate
}
int main() { Kernel<<<1, nullptr, nullptr>>>(0); return aclrtSynchronizeStream(nullptr); }
"""


def test_a_call_through_its_address_names_the_callers_line(tmp_path):
    build(tmp_path, ADDRESSES)
    output = start(tmp_path, status=3)
    assert "2.000000\n" in output
    assert {line: text.split()[1] for line, text in findings(output).items()} == marks(ADDRESSES)


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("kernel_basic_intf.h", "TPipe"),
        ("kernel_utils.h", "AscendCUtils"),
        ("impl/dav_c220/kernel_operator_reg_others_impl.h", "TPipe"),
        ("lib/math/kernel_operator_cos_intf.h", "Cos"),
        ("lib/matrix/matmul/tiling.h", "MatmulType"),
        ("basic_api/kernel_operator_list_tensor_intf.h", "ListTensorDesc"),
        ("quantization/ascend_dequant_utils.h", "AscendDequant"),
        ("std/algorithm.h", "Std::min"),
    ],
)
def test_each_spelling_of_a_header_declares_its_names(header, name):
    include = PREFIX / "include"
    command = ["clang++", "-std=c++17", f"-I{include}", f"-I{include}/ascendc", "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, input=f'#include "{header}"\nusing AscendC::{name};', text=True, check=True)


def test_every_call_that_takes_a_line_has_an_address():
    include = PREFIX / "include"
    flags = ["-std=c++17", f"-I{include}", f"-I{include}/ascendc", "-fsyntax-only", "-fno-color-diagnostics"]
    dump = ["-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=AscendC", "-xc++", "-"]
    source = '#include "kernel_operator.h"'
    tree = subprocess.run(["clang++", *flags, *dump], input=source, capture_output=True, text=True, check=True).stdout
    listed = re.findall(r"(?<!define )ASCSIM_ADDRESSABLE\((\w+)\)", (include / "ascendc/basic/addresses.h").read_text())
    calls = set(re.findall(r"-FunctionDecl .* (\w+) '[^']*Site\)'", tree))
    assert {name for name in calls if not name.endswith(("Impl", "Cal", "BitModeInit"))} == set(listed)


@pytest.mark.parametrize(
    ("kind", "macro", "call", "expected"),
    [
        ("__vector__", "", "CrossCoreSetFlag<0, PIPE_MTE3>(1); CrossCoreWaitFlag(1);", "error"),
        ("__aicore__", "AIV_ONLY", "CrossCoreSetFlag<0, PIPE_MTE3>(1); CrossCoreWaitFlag(1);", "error"),
        ("__mix__(0, 1)", "", "CrossCoreSetFlag<0, PIPE_MTE3>(1); CrossCoreWaitFlag(1);", ""),
        ("__mix__(0, 1)", "", "CrossCoreSetFlag<1, PIPE_MTE3>(1); CrossCoreWaitFlag(1);", "error"),
        ("__aicore__", "AIV_ONLY", "SyncAll();", "warning"),
        ("__aicore__", "MIX_AIV_1_0", "SyncAll();", ""),
        ("__vector__", "", "SyncAll();", ""),
    ],
)
def test_synchronisation_that_the_type_does_not_allow(tmp_path, kind, macro, call, expected):
    declaration = f"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_{macro});" if macro else ""
    text = f"__global__ {kind} void K() {{ {declaration} {call} }}\nint main() {{ K<<<2, nullptr, nullptr>>>(); }}"
    build(tmp_path, text)
    output = start(tmp_path, status=3 if expected == "error" else 0)
    assert findings(output).get(1, "").split(":")[0] == expected


def test_an_entry_may_be_named_like_a_function_of_the_c_library(tmp_path):
    text = """#include <cstdlib>
#include <sys/select.h>
__global__ __vector__ void abs(GM_ADDR, int n) { AscendC::printf("abs %d\\n", n); }
__global__ __vector__ void select() { AscendC::printf("select\\n"); }
int main() { abs<<<1, nullptr, nullptr>>>(nullptr, abs(-7)); select<<<1, nullptr, nullptr>>>(); }"""
    build(tmp_path, text)
    assert "abs 7\nselect\n" in start(tmp_path)


@pytest.mark.parametrize(("target", "cores"), [("dav-2201", 48), ("dav-3510", 64)])
def test_the_host_of_a_program_is_told_of_the_chip_that_it_was_built_for(tmp_path, target, cores):
    text = """#include <cstdio>
#include "tiling/platform/platform_ascendc.h"
__global__ __vector__ void K() {}
int main() { std::printf("%u cores", platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv()); }"""
    build(tmp_path, text, f"--npu-arch={target}")
    assert f"{cores} cores" in start(tmp_path)
