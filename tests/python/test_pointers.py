"""Raw pointers into GM and UB get the checks of any access. Each kernel is right until `faulty` is set."""

import pytest
from programs import build, findings, marks, start

KERNELS = """#define KERNEL(name) __global__ __mix__(0, 1) void name(__gm__ float* x, __gm__ float* y, int faulty)
struct Row {
  __aicore__ Row() {
    pipe.InitBuffer(buffer, 256);
    pipe.InitBuffer(neighbour, 256);
    tensor = buffer.Get<float>();
    data = (__ubuf__ float*)tensor.GetPhyAddr();
  }
  static __aicore__ void Expose(LocalTensor<float> other, int faulty) { if (!faulty) other.GetPhyAddr(); }
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer, neighbour;
  LocalTensor<float> tensor;
  __ubuf__ float* data;
};
__aicore__ inline GlobalTensor<float> View(__gm__ float* p) { GlobalTensor<float> t; t.SetGlobalBuffer(p); return t; }
__aicore__ void Flush(__gm__ float* p) { DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(View(p)); }
KERNEL(gm_bounds) {
  if (GetBlockIdx() == 0) for (int i = 0; i < 4096 + 600 * faulty; ++i) y[i] = i;  // gm_bounds out-of-bounds
}
KERNEL(gm_before) {
  if (GetBlockIdx() == 0) y[0] = x[-faulty];  // gm_before out-of-bounds
}
KERNEL(ub_bounds) {
  Row row;
  for (int i = 0; i < 64 + faulty; ++i) row.data[i] = i;  // ub_bounds out-of-bounds
}
KERNEL(ub_freed) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 1, 32);
  LocalTensor<float> tensor = queue.AllocTensor<float>();
  auto* data = (__ubuf__ float*)tensor.GetPhyAddr();
  data[0] = 1;
  queue.FreeTensor(tensor);
  if (faulty) data[1] = 2;  // ub_freed queue-misuse
}
KERNEL(undefined) {
  if (GetBlockIdx() != 0) return;
  for (int i = 0; i < 4096 - faulty; ++i) y[i] = x[i] * 2;
  for (int i = 0; i < 4096; ++i) y[i] += x[i * 7 % 4096];  // undefined uninitialized
}
KERNEL(gaps) {
  if (GetBlockIdx() != 0) return;
  for (int i = 0; i < 4096; i += 3) y[i] = i;
  Flush(y);
  for (int i = 3; i < 4090; i += 6) x[i] = y[i + (faulty && i > 2000)];  // gaps uninitialized
}
KERNEL(two_buffers) {
  Row row;
  Row::Expose(row.neighbour.Get<float>(), faulty);
  for (int i = 1; i < 128; i += 2) row.data[i] = i;  // two_buffers out-of-bounds
}
KERNEL(undefined_half) {
  Row row;
  if (!faulty) Duplicate(row.tensor, 0.0f, 64);
  PipeBarrier<PIPE_ALL>();
  y[GetBlockIdx() * 16] = ((__ubuf__ half*)row.data)[3];  // undefined_half uninitialized
}
KERNEL(pipe_race) {
  Row row;
  Duplicate(row.tensor, 1.0f, 64);
  if (!faulty) PipeBarrier<PIPE_ALL>();
  y[GetBlockIdx() * 16] = row.data[5];  // pipe_race pipe-race
}
KERNEL(data_barrier) {
  Row row;
  for (int i = 0; i < 8; ++i) row.data[i] = i;
  faulty ? DataSyncBarrier<MemDsbT::DDR>() : DataSyncBarrier<MemDsbT::UB>();
  Adds(row.tensor, row.tensor, 1.0f, 8);  // data_barrier pipe-race
}
KERNEL(core_race) {
  for (int i = 0; i < 32; ++i) y[GetBlockIdx() * (faulty ? 16 : 32) + i] = GetBlockIdx();  // core_race core-race
}
KERNEL(shared_line) {
  y[GetBlockIdx() * (faulty ? 1 : 16)] = 1;  // shared_line cache-line
}
struct Plan { int32_t rows[20]; };
KERNEL(whole_struct) {
  if (GetBlockIdx() != 0) return;
  __builtin_memcpy(y + 4076 + 300 * faulty, x, sizeof(Plan));  // whole_struct out-of-bounds
}
KERNEL(poll) {
  volatile __gm__ float* flag = x;
  if (GetBlockIdx() == 1) {
    y[0] = 7;
    Flush(y);
    if (!faulty) *flag = -1;
    Flush(x);
    return;
  }
  while (!faulty && (Flush(x), *flag != -1)) {}
  y[16] = y[0];  // poll core-race
}
int main(int, char** argv) {
  const std::string name = argv[1];
  float *x = nullptr, *y = nullptr;
  aclrtMalloc((void**)&x, 16384, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&y, 16384, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 16384, 0, 16384);
  LAUNCHES
  return aclrtSynchronizeStream(nullptr) != 0;
}
"""
CASES = {words.split()[0]: (line, words.split()[1]) for line, words in marks(KERNELS).items()}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pointers")
    launches = " ".join(f'if (name == "{x}") {x}<<<2, nullptr, nullptr>>>(x, y, *argv[2] - 48);' for x in CASES)
    build(folder, KERNELS.replace("LAUNCHES", launches), "--auto-sync", "off", "-include", "string")
    return folder


@pytest.mark.parametrize("name", CASES)
def test_a_fault_is_found_at_its_line_and_its_twin_is_silent(program, name):
    line, code = CASES[name]
    assert start(program, name, "0") == ""
    output = start(program, name, "1", status=0 if name == "undefined" else 3)
    assert f"[{code}]" in output
    assert f"[{code}]" in findings(output).get(line, "") or f"k.asc:{line}: note" in output, output


COLUMNS = """__global__ __vector__ void walk(__gm__ float* x, int rows) {
  for (int column = 0; column < 16; ++column)
    for (int row = 0; row < rows; ++row) x[row * 1024 + column] += 1;  // walk uninitialized
}
int main(int, char** argv) {
  float* x = nullptr;
  aclrtMalloc((void**)&x, 3001 * 4096, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 3000 * 4096, 0, 3000 * 4096);
  walk<<<1, nullptr, nullptr>>>(x, 3000 + *argv[1] - 48);
  return aclrtSynchronizeStream(nullptr) != 0;
}
"""


def test_a_walk_that_goes_round_thousands_of_pages_is_checked_to_its_last_row(tmp_path):
    build(tmp_path, COLUMNS)
    assert start(tmp_path, "0") == ""
    (line,) = marks(COLUMNS)
    assert "[uninitialized]" in findings(start(tmp_path, "1"))[line]
