#include "isa/cube/panels.h"

#include <cstring>

#include "isa/element.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

// `count` elements, from the one at `offset` on, `step` apart.
void LoadAsFloats(const Plan& plan, const Operand& memory, int64_t offset, int64_t step, uint32_t count, float* to) {
  const DType type = memory.type;
  if (IsFloat(type) && !num::IsNarrowFloat(type) && step == 1 && !plan.stray) {
    const uint8_t* from = DataOf(memory) + ByteSize(type, offset);
    if (type == DType::kFloat32) return static_cast<void>(std::memcpy(to, from, ByteSize(type, count)));
    return num::ConvertSpan({type, DType::kFloat32, Rounding::kNone}, to, from, count, {&plan.soc->numerics});
  }
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t bits = LoadElement(plan, Elements::At(memory, (offset + i * step) * BitWidth(type)));
    to[i] = IsFloat(type) ? static_cast<float>(num::ToDouble(type, bits))
                          : static_cast<float>(static_cast<int32_t>(num::IntegerValue(type, bits)));
  }
}

}  // namespace

num::PanelShape PanelShapeOf(const ProductInstruction& product) {
  return {static_cast<uint32_t>(RoundUp(product.m, num::PanelShape::kPanelRows)),
          static_cast<uint32_t>(DivideUp(product.n, num::kStripColumns)), product.k};
}

void LoadUnscaledPanel(const Plan& plan, bool is_a, std::vector<float>& panel) {
  const auto& product = plan.As<ProductInstruction>();
  const num::PanelShape shape = PanelShapeOf(product);
  const auto& memory = (is_a ? product.a : product.b).memory;
  const auto& layout = (is_a ? product.a : product.b).layout;
  const uint32_t lines = is_a ? product.m : product.n;
  panel.assign(is_a ? shape.ASize() : shape.BSize(), 0);
  const bool along_depth = layout.depth.step == 1;
  const num::Stepping& inner = along_depth ? layout.depth : layout.line;
  std::vector<float> run(along_depth ? shape.k : lines);
  for (uint32_t outer = 0; outer < (along_depth ? lines : shape.k); ++outer) {
    const int64_t base = (along_depth ? layout.line : layout.depth).Offset(outer);
    inner.ForEachRun(0, run.size(), [&](uint32_t first, uint32_t count) {
      LoadAsFloats(plan, memory, base + inner.Offset(first), inner.step, count, &run[first]);
    });
    for (uint32_t i = 0; i < run.size(); ++i) {
      const auto [line, depth] = along_depth ? std::pair(outer, i) : std::pair(i, outer);
      panel[is_a ? shape.InA(line, depth) : shape.InB(depth, line)] = run[i];
    }
  }
}

void LoadScalePanel(const Plan& plan, bool is_a, std::vector<float>& panel) {
  const auto& product = plan.As<ProductInstruction>();
  const num::PanelShape shape = PanelShapeOf(product);
  const MatrixOperand& scales = is_a ? product.a_scales : product.b_scales;
  panel.assign(is_a ? shape.ASize() : shape.BSize(), 1);
  for (uint32_t line = 0; line < (is_a ? product.m : product.n); ++line) {
    float scale = 1;
    for (uint32_t depth = 0; depth < shape.k; ++depth) {
      if (depth % num::kScaledGroup == 0)
        LoadAsFloats(plan, scales.memory, scales.layout.Offset(line, depth / num::kScaledGroup), 1, 1, &scale);
      panel[is_a ? shape.InA(line, depth) : shape.InB(depth, line)] = scale;
    }
  }
}

void LoadFactorPanel(const Plan& plan, bool is_a, std::vector<float>& panel) {
  LoadUnscaledPanel(plan, is_a, panel);
  if (!plan.As<ProductInstruction>().has_scales) return;
  std::vector<float> scales;
  LoadScalePanel(plan, is_a, scales);
  for (size_t i = 0; i < panel.size(); ++i) panel[i] *= scales[i];
}

void LoadInitialPanel(const Plan& plan, std::vector<double>& panel) {
  const auto& product = plan.As<ProductInstruction>();
  const num::PanelShape shape = PanelShapeOf(product);
  panel.assign(shape.CSize(), 0);
  if (product.start == ProductInstruction::Start::kZero) return;
  const bool is_bias = product.start == ProductInstruction::Start::kBias;
  const DType type = product.c.type;
  for (uint32_t column = 0; column < product.n; ++column) {
    const auto bias = Elements::At(product.bias, uint64_t{column} * BitWidth(product.bias.type));
    const double of_bias = is_bias ? num::ToDouble(bias.type, LoadElement(plan, bias)) : 0;
    const uint8_t* sums = DataOf(product.c) + ByteSize(type, product.c_layout().Offset(0, column));
    for (uint32_t row = 0; row < product.m; ++row) {
      const auto bits = static_cast<uint32_t>(num::LoadElement(DType::kUint32, sums, size_t{row} * num::kStripColumns));
      panel[shape.InC(row, column)] = is_bias         ? of_bias
                                      : IsFloat(type) ? double{std::bit_cast<float>(bits)}
                                                      : std::bit_cast<int32_t>(bits);
    }
  }
}

void RoundPanelToHf32(const Plan& plan, std::vector<float>& panel) {
  const auto& product = plan.As<ProductInstruction>();
  if (product.a.memory.type != DType::kFloat32 || product.hf32 == num::Hf32::kOff) return;
  for (float& x : panel)
    x = std::bit_cast<float>(num::RoundToHf32(std::bit_cast<uint32_t>(x), product.hf32, plan.soc->numerics));
}

}  // namespace ascsim::isa
