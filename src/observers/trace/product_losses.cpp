#include "observers/trace/product_losses.h"

#include "isa/cube/panels.h"

namespace ascsim::trace {

std::optional<ProductLosses> PreviewProduct(const isa::Plan& plan) {
  if (plan.definition->shape.form != isa::Form::kProduct || plan.accesses.empty()) return std::nullopt;
  const auto& product = plan.As<isa::ProductInstruction>();
  const DType factor = product.a.memory.type;
  if (!IsFloat(factor)) return ProductLosses{};
  const NumericModel& model = plan.soc->numerics;
  const Accumulation& how = num::AccumulationOf(factor, product.hf32, model);
  if (!num::OnlyRounds(how) || model.flush_half_subnormals || model.flush_float_subnormals) return std::nullopt;
  std::vector<float> a;
  std::vector<float> b;
  for (std::vector<float>* panel : {&a, &b}) {
    isa::LoadFactorPanel(plan, panel == &a, *panel);
    isa::RoundPanelToHf32(plan, *panel);
  }
  ProductLosses found{uint64_t{product.m} * product.n * DivideUp(product.k, how.block)};
  isa::LoadInitialPanel(plan, found.errors);
  found.losses =
      num::MeasurePanelLosses(isa::PanelShapeOf(product), how.block, a.data(), b.data(), found.errors.data());
  return found.losses.is_ordinary ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace ascsim::trace
