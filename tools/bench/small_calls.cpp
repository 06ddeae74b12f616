// The cost of one vector call on one repeat, and of one scalar access. Each loop walks through its tensors.
#include "kernel_operator.h"
#include "rows.h"

namespace ascsim::bench {
namespace {

using namespace AscendC;

constexpr int kCalls = 100000;
constexpr int kRows = 16;
constexpr int kRowLength = 256;
constexpr int kGmLength = 1 << 18;

struct Tensors {
  LocalTensor<float> x, y, z;
  LocalTensor<half> halves;
  LocalTensor<uint8_t> bits;
  LocalTensor<uint32_t> offsets;
  GlobalTensor<float> input, output;
};

// `step` gets the turn, and the offset of a row.
template <int kCallsInStep = 1, typename Step>
bool Time(const char* name, Step step) {
  const auto run = [step](benchmark::State& state) {
    const std::vector<float> zeros(kGmLength);
    const GlobalBuffer input = GlobalBuffer::Holding("x", zeros.data(), kGmLength * sizeof(float), BufferRole::kInput);
    ReportEach(state, kCalls * kCallsInStep, [&] {
      const GlobalBuffer output("y", input.size(), BufferRole::kWorkspace);
      LaunchCleanly(OneThread(state, 1), [&] {
        TPipe pipe;
        TBuf<TPosition::VECCALC> buffers[6];
        for (auto& buffer : buffers) {
          pipe.InitBuffer(buffer, kRows * kRowLength * sizeof(float));
          Duplicate(buffer.template Get<float>(), &buffer < buffers + 3 ? 1.5F : 0.0F, kRows * kRowLength);
        }
        Tensors tensors = {buffers[0].template Get<float>(),   buffers[1].template Get<float>(),
                           buffers[2].template Get<float>(),   buffers[3].template Get<half>(),
                           buffers[4].template Get<uint8_t>(), buffers[5].template Get<uint32_t>()};
        tensors.input.SetGlobalBuffer(reinterpret_cast<float*>(input.data()));
        tensors.output.SetGlobalBuffer(reinterpret_cast<float*>(output.data()));
        for (int i = 0; i < kCalls; ++i) step(tensors, i, i % kRows * kRowLength);
      });
    });
  };
  benchmark::RegisterBenchmark(name, run)->ArgName("checks")->DenseRange(0, 1)->Iterations(1);
  return true;
}

template <uint64_t kBits>
void AddUnderBits(const Tensors& t, int, int at) {
  uint64_t mask[2] = {kBits, 0};
  Add(t.z[at], t.x[at], t.y[at], mask, 1, {});
}

int Shuffled(int i, int length) { return static_cast<int>(i * 40503U % length); }

[[maybe_unused]] const bool kVectorCalls[] = {
    Time("call_Add_with_a_count", [](auto& t, int, int at) { Add(t.z[at], t.x[at], t.y[at], 64); }),
    Time("call_Add_with_changing_counts", [](auto& t, int i, int at) { Add(t.z[at], t.x[at], t.y[at], 1 + i % 61); }),
    Time("call_Add_with_a_full_mask", [](auto& t, int, int at) { Add(t.z[at], t.x[at], t.y[at], 64, 1, {}); }),
    Time("call_Add_with_changing_masks",
         [](auto& t, int i, int at) { Add(t.z[at], t.x[at], t.y[at], 1 + i % 61, 1, {}); }),
    Time("call_Add_of_every_second_lane", AddUnderBits<0x5555555555555555>),
    Time("call_Add_of_scattered_lanes", AddUnderBits<0x9E3779B97F4A7C15>),
    Time("call_Add_with_block_strides",
         [](auto& t, int, int at) {
           Add(t.z[at], t.x[at], t.y[at], 64, 1, {2, 2, 3, 8, 8, 8});
         }),
    Time("call_Mul_by_one_block",
         [](auto& t, int, int at) {
           Mul(t.z[at], t.x[at], t.y[at], 64, 1, {1, 1, 0, 8, 8, 1});
         }),
    Time("call_Muls_under_the_mask_register",
         [](auto& t, int, int at) { Muls<float, false>(t.z[at], t.x[at], 3.0F, MASK_PLACEHOLDER, 1, {}); }),
    Time("call_Exp", [](auto& t, int, int at) { Exp(t.z[at], t.x[at], 64, 1, {}); }),
    Time("call_Div", [](auto& t, int, int at) { Div(t.z[at], t.x[at], t.y[at], 64, 1, {}); }),
    Time("call_Cast",
         [](auto& t, int, int at) {
           Cast(t.halves[at], t.x[at], RoundMode::CAST_RINT, 50, 1, {1, 1, 4, 8});
         }),
    Time("call_Duplicate", [](auto& t, int, int at) { Duplicate(t.z[at], 2.0F, 37, 1, 1, 8); }),
    Time("call_Axpy", [](auto& t, int, int at) { Axpy(t.z[at], t.x[at], 0.0F, 64, 1, {}); }),
    Time("call_Compare", [](auto& t, int, int at) { Compare(t.bits[at], t.x[at], t.y[at], CMPMODE::LT, 64, 1, {}); }),
    Time("call_Select",
         [](auto& t, int, int at) {
           Select(t.z[at], t.bits[at], t.x[at], t.y[at], SELMODE::VSEL_TENSOR_TENSOR_MODE, 64, 1, {});
         }),
    Time("call_WholeReduceSum", [](auto& t, int, int at) { WholeReduceSum(t.z[at], t.x[at], 50, 1, 1, 1, 8); }),
    Time("call_WholeReduceMax", [](auto& t, int, int at) { WholeReduceMax(t.z[at], t.x[at], 64, 1, 1, 1, 8); }),
    Time("call_BlockReduceMax", [](auto& t, int, int at) { BlockReduceMax(t.z[at], t.x[at], 1, 64, 1, 1, 8); }),
    Time("call_Brcb",
         [](auto& t, int, int at) {
           Brcb(t.z[at], t.x[at], 1, {1, 8});
         }),
    Time("call_Copy",
         [](auto& t, int, int at) {
           Copy(t.z[at], t.x[at], 64, 1, {1, 1, 8, 8});
         }),
    Time("call_Gather", [](auto& t, int, int at) { Gather(t.z[at], t.x[at], t.offsets[at], 0U, 64); }),
};

[[maybe_unused]] const bool kScalarAccesses[] = {
    Time("scalar_UB_loads",
         [](auto& t, int i, int) { benchmark::DoNotOptimize(t.x.GetValue(i % (kRows * kRowLength))); }),
    Time("scalar_UB_stores_in_order", [](auto& t, int i, int) { t.z.SetValue(i % (kRows * kRowLength), 2.0F); }),
    Time("scalar_UB_stores,_shuffled",
         [](auto& t, int i, int) { t.z.SetValue(Shuffled(i, kRows * kRowLength), 2.0F); }),
    Time<2>("scalar_UB_loads_and_stores_in_turn",
            [](auto& t, int i, int) {
              t.z.SetValue(i % (kRows * kRowLength), t.x.GetValue(i % (kRows * kRowLength)) + 1);
            }),
    Time("scalar_GM_loads_in_order", [](auto& t, int i, int) { benchmark::DoNotOptimize(t.input.GetValue(i)); }),
    Time("scalar_GM_loads,_shuffled",
         [](auto& t, int i, int) { benchmark::DoNotOptimize(t.input.GetValue(Shuffled(i, kGmLength))); }),
    Time("scalar_GM_stores_in_order", [](auto& t, int i, int) { t.output.SetValue(i, 2.0F); }),
    Time("scalar_GM_stores,_shuffled", [](auto& t, int i, int) { t.output.SetValue(Shuffled(i, kGmLength), 2.0F); }),
    Time<2>("scalar_GM_loads_and_UB_stores_in_turn",
            [](auto& t, int i, int) { t.z.SetValue(i % (kRows * kRowLength), t.input.GetValue(i)); }),
};

}  // namespace
}  // namespace ascsim::bench
