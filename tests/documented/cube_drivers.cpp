#include "documented/records.h"
#include "support/cube.h"

namespace ascsim::test {
namespace {

template <typename T>
std::vector<T> InputOf(const Record& record, const char* name) {
  std::vector<T> values;
  for (const uint64_t bits : record.Input(name)) values.push_back(FromBits<T>(bits));
  return values;
}

// One Mmad, then a Fixpipe to half. The records are row-major, and hold whole fractals.
template <typename T>
std::vector<uint64_t> MmadThenFixpipe(const Record& record, QuantMode_t mode, const std::vector<uint64_t>& words) {
  using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
  const uint16_t m = record.params().at("m");
  const uint16_t n = record.params().at("n");
  const uint16_t k = record.params().at("k");
  const Gm<T> a(InputOf<T>(record, "a"));
  const Gm<T> b(Transposed(InputOf<T>(record, "b"), n));
  const Gm<uint64_t> scales(words);
  const Gm<half> dst(size_t{m} * n);
  const LaunchResult result = Launch(Blocks(1, KernelType::kCube), [&] {
    const LocalTensor<T> a1(TPosition::A1, 0, a.size());
    const LocalTensor<T> b1(TPosition::B1, 8192, b.size());
    const LocalTensor<uint64_t> scales1(TPosition::C1, 16384, scales.size());
    const LocalTensor<T> a2(TPosition::A2, 0, a.size());
    const LocalTensor<T> b2(TPosition::B2, 0, b.size());
    const LocalTensor<AccumulatorFor<T>> c(TPosition::CO1, 0, dst.size());
    // Each 16 rows of A are a matrix of their own, which gives L0A's order.
    DataCopy(a1, a.tensor(), Nd2NzParams(m / 16, 16, k, 16 * k, k, 16, 1, 16 * k));
    DataCopy(b1, b.tensor(), Nd2NzParams(1, n, k, 0, k, n, 1, 0));
    DataCopy(scales1, scales.tensor(), scales.size());
    PipeBarrier<PIPE_ALL>();
    LoadData(a2, a1, LoadData2DParams(0, a.buffer().size() / 512, 1, 0, 0, false, 0));
    LoadData(b2, b1, LoadData2DParams(0, b.buffer().size() / 512, 1, 0, 0, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(c, a2, b2, MmadParams(m, n, k, 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(dst.tensor(), c, scales1, FixpipeParamsV220(n, m, m, n, false, mode));
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  return Bits(dst.values());
}

const Drivers kCubeDrivers = {{"Mmad then Fixpipe", [](const Record& record) {
                                 if (record.params().at("quantPre") == "F322F16")
                                   return MmadThenFixpipe<half>(record, F322F16, {0, 0, 0, 0});
                                 return MmadThenFixpipe<int8_t>(record, VDEQF16, record.Input("deq"));
                               }}};

}  // namespace
}  // namespace ascsim::test
