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

Case CaseOnEveryCube(const char* file) {
  return {.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels" / file}}}, .blocks = 24};
}

Case Attention(int64_t scale) {
  constexpr int64_t kLength = 2048;
  const Shape shape = {8 * scale, kLength, 128};
  Case setup = CaseOnEveryCube("attention.cpp");
  for (const char* name : {"q", "k", "v"}) {
    setup.inputs.push_back({name, Generate("uniform:-1,1", DType::kFloat16, shape, 1, name)});
    setup.arguments.push_back(Argument::OfTensor(name));
  }
  setup.outputs = {{"y", DType::kFloat16, shape}};
  setup.arguments.insert(
      setup.arguments.end(),
      {Argument::OfTensor("y"), Argument::OfWorkspace(uint64_t{setup.blocks} * 896 << 10),
       Argument::OfScalar(std::to_string(shape[0] * kLength)), Argument::OfScalar(std::to_string(kLength))});
  return setup;
}

Case ScaledInt8Product(int64_t scale) {
  constexpr int64_t kSide = 2048;
  Case setup = CaseOnEveryCube("scaled_product.cpp");
  // Each word is the bits of a float from 2^-11 to 2^-10.
  setup.inputs = {
      {"a", Generate("uniform:-128,127", DType::kInt8, {kSide * scale, kSide}, 1, "a")},
      {"b", Generate("uniform:-128,127", DType::kInt8, {kSide, kSide}, 1, "b")},
      {"scales", Generate(fmt::format("uniform:{},{}", 116 << 23, 117 << 23), DType::kUint64, {kSide}, 1, "scales")}};
  setup.outputs = {{"c", DType::kFloat16, {kSide * scale, kSide}}};
  for (const char* name : {"a", "b", "scales", "c"}) setup.arguments.push_back(Argument::OfTensor(name));
  for (const int64_t size : {kSide * scale, kSide, kSide})
    setup.arguments.push_back(Argument::OfScalar(std::to_string(size)));
  return setup;
}

[[maybe_unused]] const bool kCubeRows[] = {
    AddRow("matmul_half", Matmul<DType::kFloat16>),
    AddRow("matmul_int8", Matmul<DType::kInt8>),
    AddRow("attention", Attention),
    AddRow("scaled_int8_product", ScaledInt8Product),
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
