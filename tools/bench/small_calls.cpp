// The cost of one vector call on one repeat, and of one scalar access, in a kernel that is compiled as users' are.
#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "rows.h"
#include "support/paths.h"

namespace ascsim::bench {
namespace {

struct SmallCall {
  const char* name;
  const char* step;
  int calls = 1;
};

constexpr SmallCall kSmallCalls[] = {
    {"call_Add_with_a_count", "Add(z[at], x[at], y[at], 64)"},
    {"call_Add_with_changing_counts", "Add(z[at], x[at], y[at], 1 + i % 61)"},
    {"call_Add_with_a_full_mask", "Add(z[at], x[at], y[at], 64, 1, {})"},
    {"call_Add_with_changing_masks", "Add(z[at], x[at], y[at], 1 + i % 61, 1, {})"},
    {"call_Add_of_every_second_lane", "Add(z[at], x[at], y[at], even_lanes, 1, {})"},
    {"call_Add_of_scattered_lanes", "Add(z[at], x[at], y[at], scattered_lanes, 1, {})"},
    {"call_Add_with_block_strides", "Add(z[at], x[at], y[at], 64, 1, {2, 2, 3, 8, 8, 8})"},
    {"call_Mul_by_one_block", "Mul(z[at], x[at], y[at], 64, 1, {1, 1, 0, 8, 8, 1})"},
    {"call_Muls_under_the_mask_register", "Muls<float, false>(z[at], x[at], 3.0F, MASK_PLACEHOLDER, 1, {})"},
    {"call_Exp", "Exp(z[at], x[at], 64, 1, {})"},
    {"call_Div", "Div(z[at], x[at], y[at], 64, 1, {})"},
    {"call_Cast", "Cast(halves[at], x[at], RoundMode::CAST_RINT, 50, 1, {1, 1, 4, 8})"},
    {"call_Duplicate", "Duplicate(z[at], 2.0F, 37, 1, 1, 8)"},
    {"call_Axpy", "Axpy(z[at], x[at], 0.0F, 64, 1, {})"},
    {"call_Compare", "Compare(bits[at], x[at], y[at], CMPMODE::LT, 64, 1, {})"},
    {"call_Select", "Select(z[at], bits[at], x[at], y[at], SELMODE::VSEL_TENSOR_TENSOR_MODE, 64, 1, {})"},
    {"call_WholeReduceSum", "WholeReduceSum(z[at], x[at], 50, 1, 1, 1, 8)"},
    {"call_WholeReduceMax", "WholeReduceMax(z[at], x[at], 64, 1, 1, 1, 8)"},
    {"call_BlockReduceMax", "BlockReduceMax(z[at], x[at], 1, 64, 1, 1, 8)"},
    {"call_Brcb", "Brcb(z[at], x[at], 1, {1, 8})"},
    {"call_Copy", "Copy(z[at], x[at], 64, 1, {1, 1, 8, 8})"},
    {"call_Gather", "Gather(z[at], x[at], offsets[at], 0U, 64)"},
    {"scalar_UB_loads", "sum += x.GetValue(i % kUbLength)"},
    {"scalar_UB_stores_in_order", "z.SetValue(i % kUbLength, 2.0F)"},
    {"scalar_shuffled_UB_stores", "z.SetValue(Shuffled(i, kUbLength), 2.0F)"},
    {"scalar_UB_loads_and_stores_in_turn", "z.SetValue(i % kUbLength, x.GetValue(i % kUbLength) + 1)", 2},
    {"scalar_GM_loads_in_order", "sum += input.GetValue(i)"},
    {"scalar_shuffled_GM_loads", "sum += input.GetValue(Shuffled(i, kGmLength))"},
    {"scalar_GM_stores_in_order", "output.SetValue(i, 2.0F)"},
    {"scalar_shuffled_GM_stores", "output.SetValue(Shuffled(i, kGmLength), 2.0F)"},
    {"scalar_GM_loads_and_UB_stores_in_turn", "z.SetValue(i % kUbLength, input.GetValue(i))", 2},
};

void TimeSmallCall(benchmark::State& state, const SmallCall& call) {
  constexpr size_t kGmBytes = 1 << 20;
  const Kernel kernel = Kernel::Build({{.files = {test::SourceDir() / "tools/bench/kernels/small_calls.cpp"},
                                        .defines = {"STEP=" + std::string(call.step)}}});
  const GlobalBuffer x =
      GlobalBuffer::Holding("x", std::vector<uint8_t>(kGmBytes).data(), kGmBytes, BufferRole::kInput);
  int turns = 100000;
  ReportEach(state, turns * call.calls, [&] {
    const GlobalBuffer y("y", kGmBytes, BufferRole::kWorkspace);
    uint8_t* addresses[] = {x.data(), y.data()};
    void* const arguments[] = {&addresses[0], &addresses[1], &turns};
    LaunchCleanly(OneThread(state, 1), [&] { kernel.entry().signature.call(arguments); });
  });
}

[[maybe_unused]] const bool kHasSmallCalls = [] {
  for (const SmallCall& call : kSmallCalls)
    benchmark::RegisterBenchmark(call.name, TimeSmallCall, call)->ArgName("checks")->DenseRange(0, 1)->Iterations(1);
  return true;
}();

}  // namespace
}  // namespace ascsim::bench
