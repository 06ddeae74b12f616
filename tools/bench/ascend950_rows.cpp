// Whole kernels on the Ascend950's registers and threads.
#include "ascsim/generate.h"
#include "rows.h"
#include "support/paths.h"

namespace ascsim::bench {
namespace {

Case CaseOn950(const char* file) {
  return {.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels" / file}}}, .soc = "Ascend950", .blocks = 56};
}

Argument Number(int64_t value) { return Argument::OfScalar(std::to_string(value)); }

Case Swiglu(int64_t scale) {
  const int64_t rows = 4096 * scale;
  const int64_t columns = 4096;
  Case setup = CaseOn950("swiglu.cpp");
  setup.inputs = {{"x", Generate("uniform:-4,4", DType::kBfloat16, {rows, 2 * columns}, 1, "x")}};
  setup.outputs = {{"y", DType::kFloat8E4m3, {rows, columns}}};
  setup.arguments = {Argument::OfTensor("x"), Argument::OfTensor("y"), Number(rows), Number(columns), Number(8)};
  return setup;
}

Case Gather(int64_t scale) {
  const int64_t entries = 1 << 20;
  const int64_t count = scale << 22;
  Case setup = CaseOn950("gather.cpp");
  setup.inputs = {
      {"table", Generate("uniform:-1,1", DType::kFloat32, {entries}, 1, "table")},
      {"indices", Generate("uniform:0," + std::to_string(entries - 1), DType::kInt32, {count}, 1, "indices")}};
  setup.outputs = {{"y", DType::kFloat32, {count}}};
  setup.arguments = {Argument::OfTensor("table"), Argument::OfTensor("indices"), Argument::OfTensor("y"),
                     Number(entries), Number(count)};
  return setup;
}

[[maybe_unused]] const bool kAscend950Rows[] = {AddRow("swiglu_e4m3", Swiglu), AddRow("simt_gather", Gather)};

}  // namespace
}  // namespace ascsim::bench
