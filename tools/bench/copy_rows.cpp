// Whole kernels that only move data.
#include <fmt/format.h>

#include "ascsim/operator.h"
#include "rows.h"

namespace ascsim::bench {
namespace {

Case TransposedCopy(int64_t scale) {
  const int64_t rows = 4096 * scale;
  const int64_t columns = 4096;
  OperatorCall call{.own_reference = false};
  const auto add_view = [&](const char* name, const char* generator, int64_t row_stride, int64_t column_stride) {
    for (const std::string& text : {fmt::format("{}=float16:{}:{}", name, rows * columns, generator),
                                    fmt::format("{}_size=int64:2:values:{},{}", name, rows, columns),
                                    fmt::format("{}_stride=int64:2:values:{},{}", name, row_stride, column_stride),
                                    fmt::format("{}_storage_offset=int64:1:zeros", name)}) {
      call.inputs.push_back(TensorSpec::Parse(text));
    }
  };
  add_view("dst", "zeros", columns, 1);
  add_view("src", "bits", 1, rows);
  return Operator::Load({"view_copy"}).MakeCase(call);
}

[[maybe_unused]] const bool kCopyRow = AddRow("transposed_copy", TransposedCopy);

}  // namespace
}  // namespace ascsim::bench
