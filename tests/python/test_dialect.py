"""What the device's compiler refuses. Each marked line has to be named, and no other."""

import pytest
from programs import build, findings, marks, start

REFUSED = """#include <algorithm>
#include <cmath>
#include <vector>
int Twice(int x) { return 2 * x; }
constexpr int Thrice(int x) { return 3 * x; }
struct Figure { __aicore__ virtual int Size() { return 1; } };
struct Table { float rows[6000]; };
__aicore__ inline float First(const float* values) { return values[0]; }
__aicore__ inline int Depth(int n) { return n > 0 ? 1 + Depth(n - 1) : 0; }  // recursively
__aicore__ inline float* Bare(__gm__ float* p) { return p; }  // drops its address space
template <class T> __aicore__ inline T Halve(T x) { return x * 0.5; }  // no double
__aicore__ inline float Deep(int i) {
  Table one;  // take 48000 bytes
  Table two;
  return one.rows[i] + two.rows[i];
}
__global__ __vector__ void Other() {}
__global__ __vector__ void Local(__ubuf__ float* p) {}  // cannot take a parameter
__global__ __vector__ int Result() { return 1; }  // returns a value
__global__ __vector__ void Kernel(__gm__ float* x, __gm__ half* h, __gm__ bfloat16_t* b, uint32_t n, int i, double d) {
  x[0] = Twice(i);  // host function Twice
  x[0] = Thrice(i);  // host function Thrice
  x[0] = sqrtf(x[1]);  // uses sqrtf
  i = std::min(i, 3);  // uses std::min
  std::vector<int> list;  // uses std::vector
  x[0] = x[1] + 1.0;  // no double
  x[0] = d;  // converts double to float
  x[0] = Halve(x[1]);
  x[0] = static_cast<float>(n);  // cast uint32_t to float
  n = (uint32_t)x[0];  // cast float to uint32_t
  x[0] = b[0];  // convert bfloat16_t to float
  b[0] = bfloat16_t(x[0]);  // convert float to bfloat16_t
  h[0] = h[1] * h[2];  // no scalar * for half
  h[0] += h[1];  // no scalar += for half
  x[0] = First(x + 1);  // drops its address space
  float* plain = x;  // drops its address space
  auto* other = reinterpret_cast<__ubuf__ float*>(x);  // drops its address space
  Bare(x);
  x[0] = *(__cbuf__ float*)0;  // __cbuf__ memory
  x[0] = Deep(i) + Depth(i);
  Figure figure;  // virtual
  int* heap = new int(i);  // no heap
  if (i < 0) throw i;  // no exceptions
  Other();
  PipeBarrier<PIPE_S>();  // does not take PIPE_S
  pipe_barrier(PIPE_S);  // does not take PIPE_S
  LocalTensor<int32_t> t;
  Div(t, t, t, 8);  // Div does not take int32_t
}
"""

ACCEPTED = """#include <algorithm>
#include <limits>
constexpr int Thrice(int x) { return 3 * x; }
constexpr float kThird = 1.0 / 3;
const int32_t kTable[] = {1, 2, 3};
__BLOCK_LOCAL__ int calls;
using Address = __gm__ float*;
struct Plain { int rows = 1; };
template <class Pointer> __aicore__ inline float First(Pointer p) { return p[0]; }
template <class T> __aicore__ inline float Second(T* p) { return p[1]; }
template <class T> __aicore__ inline T Divide(T a, T b) {
  LocalTensor<T> t;
  if (std::is_same_v<T, float>) Div(t, t, t, 0);
  return a / b;
}
__aicore__ inline float Never(float x) { return x * 0.5; }
__aicore__ inline float Branches(int i) {
  if (i > 0) { volatile float a[6000]; return a[i]; } else { volatile float b[6000]; return b[-i]; }
}
double OnHost(float x) { return std::min(x * 0.5, 1.0); }
__global__ __vector__ void Entry(Address x, __gm__ half* h, __gm__ bfloat16_t* b, __gm__ double* d, unsigned n, int i) {
  x[0] = 0.5;
  x[0] = x[1] * static_cast<float>(1.0 / 3) * kThird * Thrice(2) + kTable[i] + ++calls;
  x[0] = x[1] / n + static_cast<float>(static_cast<int32_t>(n)) + static_cast<float>(sizeof(int));
  x[0] = ToFloat(b[0]) + std::numeric_limits<float>::max() + sqrt(x[1]) + min(i, 3) + abs(i);
  b[0] = ToBfloat16(x[0]);
  b[1] = static_cast<bfloat16_t>(0);
  h[0] = static_cast<half>(static_cast<float>(h[1]) * static_cast<float>(h[2]));
  d[0] = d[1];
  auto next = x + 1;
  Address same = next;
  x[0] = First(same) + Second(x) + Divide(i, 2) + Branches(i) + [&](auto v) { return v + Plain().rows; }(i);
  printf("%f", x[0]);
  AscendC::Std::tuple<int, int> pair = AscendC::Std::make_tuple(i, i);
  x[0] = AscendC::Std::get<0>(pair);
}
"""

SHARED = """int counter = 1;
int Seed() { return counter; }
const int kSeed = Seed();
__aicore__ inline int Helper() { return 1; }
__global__ __vector__ void Kernel(__gm__ int* x) {
  x[0] = counter;  // the host's variable counter
  x[1] = kSeed;  // kSeed, which gets its value
}
int main() { return Helper(); }  // calls the device function Helper
"""


def assert_named(output, text):
    found, expected = findings(output), marks(text)
    assert {line: words for line, words in expected.items() if words not in found.get(line, "")} == {}, output
    assert {line: found[line] for line in found if line not in expected} == {}


@pytest.mark.parametrize("part", [0, 1])
def test_each_refused_construct_is_named_at_its_line(tmp_path, part):
    """In two parts, because a report is cut after twenty errors."""
    lines = REFUSED.splitlines()
    for number in list(marks(REFUSED))[7:][part::2]:
        lines[number - 1] = ""
    text = "\n".join(lines)
    assert_named(build(tmp_path, text, "-c", "-w", status=2), text)


def test_their_neighbours_are_accepted(tmp_path):
    assert build(tmp_path, ACCEPTED, "-c") == ""


def test_the_functions_that_a_macro_of_ours_defines_are_device_code(tmp_path):
    text = """class Pool { EXTERN_IMPL_BUFPOOL(Pool, AscendC::TPosition::VECCALC, 4); };
    __global__ __vector__ void Kernel() {
      Pool pool;
      pool.Init();
      pool.SetCurAddr(pool.GetCurAddr());
      pool.SetCurBufSize(pool.GetCurBufSize());
      pool.GetBufHandle(0);
      pool.Reset();
    }"""
    assert build(tmp_path, text, "-c") == ""


def test_the_scalar_rules_belong_to_a_chip(tmp_path):
    text = "__global__ __vector__ void Kernel(__gm__ float* x, uint32_t n) { x[0] = static_cast<float>(n); }\n"
    assert "[dialect]" in build(tmp_path, text, "-c", status=2)
    assert build(tmp_path, text, "-c", "--soc", "Ascend950") == ""


@pytest.mark.parametrize("flags", [["--dialect", "off"], ["--run-mode", "cpu"]])
def test_the_dialect_can_be_turned_off(tmp_path, flags):
    text = """double Half(double x) { return x / 2; }
    __global__ __vector__ void Kernel(int n) { AscendC::printf("%f\\n", Half(n)); }
    int main() { Kernel<<<1, nullptr, nullptr>>>(3); return aclrtSynchronizeStream(nullptr); }"""
    build(tmp_path, text, *flags)
    assert start(tmp_path) == "1.500000\n"


@pytest.mark.parametrize("dialect", ["on", "off"])
def test_the_host_and_the_device_share_nothing(tmp_path, dialect):
    output = build(tmp_path, SHARED, "--dialect", dialect, status=2)
    assert_named(output, SHARED)
    assert "--dialect off" not in output


def test_the_ascend950_has_the_standard_librarys_extremes_and_no_more(tmp_path):
    text = (
        "#include <algorithm>\n#include <cmath>\n__global__ __vector__ void K(__gm__ float* x, float y) { x[0] = %s; }"
    )
    assert build(tmp_path, text % "std::min(std::abs(y), 1.0f)", "-c", "--soc", "Ascend950") == ""
    assert "uses std::exp" in build(tmp_path, text % "std::exp(y)", "-c", "--soc", "Ascend950", status=2)
