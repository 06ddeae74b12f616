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

template <DType kFactor>
Case Matmul(int64_t scale) {
  return MatmulCase(kFactor, {static_cast<uint32_t>(2048 * scale), 2048, 2048});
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
    AddRow("matmul_half", Matmul<DType::kFloat16>),
    AddRow("matmul_int8", Matmul<DType::kInt8>),
    AddRow("upsample_linear", UpsampleLinear),
    AddRow("resize_antialiased", ResizeAntialiased),
};

}  // namespace

Case MatmulCase(DType factor, test::ProductShape shape) {
  using matmul_tiling::DataType;
  constexpr int32_t kBandRows = 256;
  const DType result = factor == DType::kInt8 ? DType::kInt32 : factor;
  const DataType type = factor == DType::kInt8 ? DataType::DT_INT8 : DataType::DT_FLOAT16;
  const auto rows = static_cast<int32_t>(shape.m);
  const auto columns = static_cast<int32_t>(shape.n);
  const auto depth = static_cast<int32_t>(shape.k);
  matmul_tiling::MatmulApiTiling search;
  search.SetAType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, type);
  search.SetBType(matmul_tiling::TPosition::GM, matmul_tiling::CubeFormat::ND, type);
  search.SetOrgShape(rows, columns, depth);
  search.SetShape(kBandRows, columns, depth);
  AscendC::tiling::TCubeTiling tiling;
  search.GetTiling(tiling);
  const auto* bytes = reinterpret_cast<const uint8_t*>(&tiling);

  const char* values = factor == DType::kInt8 ? "uniform:-128,127" : "uniform:-1,1";
  Case setup{.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels/matmul.cpp"}}},
             .blocks = static_cast<uint32_t>(rows / kBandRows)};
  setup.kernel.sources.defines = {fmt::format("FACTOR={}", KernelName(factor)),
                                  fmt::format("RESULT={}", KernelName(result))};
  setup.inputs = {{"a", Generate(values, factor, {rows, depth}, 1, "a")},
                  {"b", Generate(values, factor, {depth, columns}, 1, "b")}};
  setup.outputs = {{"c", result, {rows, columns}}};
  setup.arguments = {Argument::OfTensor("a"), Argument::OfTensor("b"), Argument::OfTensor("c"),
                     Argument::OfBytes({bytes, bytes + sizeof(tiling)})};
  return setup;
}

}  // namespace ascsim::bench
