// Whole kernels on the Cube.
#include <fmt/format.h>

#include "ascsim/generate.h"
#include "ascsim/operator.h"
#include "rows.h"
#include "support/paths.h"
#include "support/vendor_resize.h"
#include "tiling/matmul/matmul_tiling.h"

namespace ascsim::bench {
namespace {

template <DType kFactor, DType kResult>
Case Matmul(int64_t scale) {
  using matmul_tiling::DataType;
  constexpr int32_t kSide = 2048;
  constexpr int32_t kBandRows = 256;
  constexpr DataType kType = kFactor == DType::kInt8 ? DataType::DT_INT8 : DataType::DT_FLOAT16;
  const auto rows = static_cast<int32_t>(kSide * scale);
  matmul_tiling::MatmulApiTiling search;
  search.SetAType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, kType);
  search.SetBType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, kType);
  search.SetOrgShape(rows, kSide, kSide);
  search.SetShape(kBandRows, kSide, kSide);
  AscendC::tiling::TCubeTiling tiling;
  search.GetTiling(tiling);
  const auto* bytes = reinterpret_cast<const uint8_t*>(&tiling);

  const char* values = kFactor == DType::kInt8 ? "uniform:-128,127" : "uniform:-1,1";
  Case setup{.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels/matmul.cpp"}}},
             .blocks = static_cast<uint32_t>(rows / kBandRows)};
  setup.kernel.sources.defines = {fmt::format("FACTOR={}", KernelName(kFactor)),
                                  fmt::format("RESULT={}", KernelName(kResult))};
  setup.inputs = {{"a", Generate(values, kFactor, {rows, kSide}, 1, "a")},
                  {"b", Generate(values, kFactor, {kSide, kSide}, 1, "b")}};
  setup.outputs = {{"c", kResult, {rows, kSide}}};
  setup.arguments = {Argument::OfTensor("a"), Argument::OfTensor("b"), Argument::OfTensor("c"),
                     Argument::OfBytes({bytes, bytes + sizeof(tiling)})};
  return setup;
}

Case BuiltinResize(const char* name, const Tensor& x, const char* size) {
  const OperatorCall call{
      .inputs = {{.name = "x", .tensor = x}}, .attributes = {{"output_size", size}}, .own_reference = false};
  return Operator::Load({name}).MakeCase(call);
}

Case UpsampleLinear(int64_t scale) {
  const Tensor x = Generate("uniform:-1,1", DType::kFloat32, {8 * scale, 256, 2048}, 1, "x");
  return HasVendorKernels() ? test::VendorUpsampleLinear1d(x, 4096) : BuiltinResize("upsample_linear1d", x, "4096");
}

Case ResizeAntialiased(int64_t scale) {
  const Tensor x = Generate("uniform:-1,1", DType::kFloat32, {4 * scale, 3, 1080, 1920}, 1, "x");
  return HasVendorKernels() ? test::VendorResizeAntialiased(x, 540, 960)
                            : BuiltinResize("upsample_bilinear2d_aa", x, "540,960");
}

[[maybe_unused]] const bool kCubeRows[] = {
    AddRow("matmul_half", Matmul<DType::kFloat16, DType::kFloat16>),
    AddRow("matmul_int8", Matmul<DType::kInt8, DType::kInt32>),
    AddRow("upsample_linear", UpsampleLinear),
    AddRow("resize_antialiased", ResizeAntialiased),
};

}  // namespace
}  // namespace ascsim::bench
