#include "suite/recorder.h"

#include "compile/outline.h"
#include "operator/fixtures.h"

namespace ascsim::test {
namespace {

constexpr char kStatementsOfEachKind[] = R"(#include "kernel_operator.h"
template <int kN> __aicore__ int Pick(int x) {
  if constexpr (kN == 1) return x; else return -x;
}
__global__ __vector__ void kinds(GM_ADDR y) {
  constexpr auto twice = [](int x) { return 2 * x; };
  static_assert(twice(2) == 4);
  int sum = 0;
  for (int i = 0; i < 4; ++i)
    if (i > 0)
      if (i == 2) sum += 10;
      else sum += 100;
#pragma unroll
  for (int i = 0; i < 3; ++i)
    switch (i) {
      case 0:
      case 1: sum += 1000; [[fallthrough]];
      case 7: sum += 1; break;
      case 9: return;
      default: int local = 5; sum += local;
    }
  do sum += twice(10000); while (false);
  __gm__ int32_t* out = (__gm__ int32_t*)y;
  *out = Pick<2>(sum);
}
)";

TEST(KernelRecorder, CountsEachStatementAndChangesNoResult) {
  Case setup{.kernel = {{.files = {"kinds.cpp"}, .tree = {{"kinds.cpp", kStatementsOfEachKind}}}},
             .outputs = {{"y", DType::kInt32, {1}}},
             .arguments = {Argument::OfTensor("y")}};
  const sweeps::KernelRecorder recorder;
  CaseOptions options = CaseOptions::FromEnvironment();
  options.run.observers.push_back(recorder.observer());
  EXPECT_THAT(ElementsOf<int32_t>(RunCase(setup, options).outputs.at("y")), testing::ElementsAre(-22217));
  EXPECT_THAT(recorder.Result().statements, testing::IsEmpty());
  EXPECT_THAT(recorder.Result().comparisons, testing::IsEmpty());

  setup.kernel.sources.defines.emplace_back(compile::kCoverageMacro);
  EXPECT_THAT(ElementsOf<int32_t>(RunCase(setup, options).outputs.at("y")), testing::ElementsAre(-22217));
  std::map<uint32_t, std::vector<uint64_t>> lines;
  for (const auto& [statement, count] : recorder.Result().statements) lines[statement.line].push_back(count);
  const std::map<uint32_t, std::vector<uint64_t>> expected = {
      {3, {1, 1}}, {6, {1, 1}}, {8, {1}},     {9, {1}},     {10, {4}},    {11, {3, 1}}, {12, {2}},
      {15, {3}},   {17, {2}},   {18, {2, 2}}, {20, {1, 1}}, {22, {1, 1}}, {23, {1}},    {24, {1}}};
  EXPECT_EQ(lines, expected);
}

}  // namespace
}  // namespace ascsim::test
