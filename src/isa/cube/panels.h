// The operands of a matrix product as plain numbers, for observers that cannot afford its lanes.
#pragma once

#include <vector>

#include "isa/cube/product.h"
#include "numerics/panels.h"

namespace ascsim::isa {

// The product is not sparse, and has not run yet. What pads a panel is zero.
num::PanelShape PanelShapeOf(const ProductInstruction& product);
void LoadFactorPanel(const Plan& plan, bool is_a, std::vector<float>& panel);
// These two leave the scales out, and give each element its scale.
void LoadUnscaledPanel(const Plan& plan, bool is_a, std::vector<float>& panel);
void LoadScalePanel(const Plan& plan, bool is_a, std::vector<float>& panel);
void LoadInitialPanel(const Plan& plan, std::vector<double>& panel);

// The factors of an HF32 product, as the model rounds them. It leaves others alone.
void RoundPanelToHf32(const Plan& plan, std::vector<float>& panel);

}  // namespace ascsim::isa
