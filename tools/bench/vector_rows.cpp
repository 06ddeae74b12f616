// Whole kernels on the vector unit.
#include "ascsim/generate.h"
#include "ascsim/operator.h"
#include "rows.h"
#include "support/paths.h"
#include "support/vendor_kernels.h"

namespace ascsim::bench {
namespace {

Case BuiltinCase(const char* name, const Tensor& x, std::vector<TensorSpec> outputs = {}) {
  const OperatorCall call{
      .inputs = {{.name = "x", .tensor = x}}, .outputs = std::move(outputs), .own_reference = false};
  return Operator::Load({name}).MakeCase(call);
}

Case DynamicQuant(int64_t scale) {
  const Tensor x = Generate("uniform:-4,4", DType::kFloat16, {512 * scale, 32768}, 1, "x");
  return HasVendorKernels() ? test::VendorDynamicQuant(x) : BuiltinCase("dynamic_quant", x);
}

template <DType kFrom, DType kTo>
Case Cast(int64_t scale) {
  const Tensor x = Generate("uniform:-120,120", kFrom, {scale << 24}, 1, "x");
  return HasVendorKernels() ? test::VendorCast(x, kTo) : BuiltinCase("cast", x, {{"y", kTo}});
}

Case AddRmsNorm(int64_t scale) {
  const Shape shape = {4096 * scale, 4096};
  Case setup{.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels/add_rms_norm.cpp"}}}, .blocks = 48};
  setup.inputs = {{"x", Generate("uniform:-4,4", DType::kBfloat16, shape, 1, "x")},
                  {"residual", Generate("uniform:-4,4", DType::kBfloat16, shape, 1, "residual")},
                  {"gamma", Generate("uniform:-1,1", DType::kBfloat16, {shape[1]}, 1, "gamma")}};
  setup.outputs = {
      {"y", DType::kBfloat16, shape}, {"rstd", DType::kFloat32, {shape[0]}}, {"total", DType::kBfloat16, shape}};
  for (const char* name : {"x", "residual", "gamma", "y", "rstd", "total"})
    setup.arguments.push_back(Argument::OfTensor(name));
  for (const int64_t size : shape) setup.arguments.push_back(Argument::OfScalar(std::to_string(size)));
  return setup;
}

[[maybe_unused]] const bool kVectorRows[] = {
    AddRow("dynamic_quant", DynamicQuant),
    AddRow("cast_half_int8", Cast<DType::kFloat16, DType::kInt8>),
    AddRow("cast_float_half", Cast<DType::kFloat32, DType::kFloat16>),
    AddRow("cast_float_bfloat16", Cast<DType::kFloat32, DType::kBfloat16>),
    AddRow("softmax", SoftmaxCase),
    AddRow("add_rms_norm", AddRmsNorm),
};

}  // namespace

Case SoftmaxCase(int64_t scale) {
  const Shape shape = {4096 * scale, 4096};
  Case setup{.kernel = {{.files = {test::SourceDir() / "tools/bench/kernels/softmax.cpp"}}}, .blocks = 48};
  setup.inputs = {{"x", Generate("uniform:-4,4", DType::kFloat32, shape, 1, "x")}};
  setup.outputs = {{"y", DType::kFloat32, shape}};
  setup.arguments = {Argument::OfTensor("x"), Argument::OfTensor("y"), Argument::OfScalar(std::to_string(shape[0])),
                     Argument::OfScalar(std::to_string(shape[1]))};
  return setup;
}

}  // namespace ascsim::bench
