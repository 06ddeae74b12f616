// Choosing the vector unit's parameters.
#include <algorithm>

#include "chips/chips.h"
#include "device/probe/observations.h"
#include "numerics/elements.h"
#include "numerics/parameters.h"

namespace ascsim::calibration {
namespace {

// Each switch is decided by the one probe that depends on it and on no later switch.
constexpr std::pair<bool NumericModel::*, std::string_view> kSwitchProbes[] = {
    {&NumericModel::flush_half_subnormals, "half_binary"},
    {&NumericModel::flush_float_subnormals, "float_binary"},
    {&NumericModel::casts_overflow_to_infinity, "float_to_half"},
    {&NumericModel::integral_zero_keeps_sign, "float_to_float"},
    {&NumericModel::fused_half_multiply_add, "half_multiply_add"},
    {&NumericModel::fused_float_multiply_add, "float_multiply_add"}};

template <class Bits>
void FitNan(const Observations& observations, DType type, Bits& nan) {
  std::map<uint64_t, uint64_t> counts = {{nan, 0}};
  for (const Observation& observation : observations) {
    if (observation.results.dtype() != type) continue;
    for (uint64_t i = 0, count = observation.results.size(); i < count; ++i) {
      if (const uint64_t bits = observation.results.Bits(i); IsNan(type, bits)) ++counts[bits];
    }
  }
  nan = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

void FitTable(const Observations& observations, const num::TableParameter& parameter, NumericModel& model) {
  const std::string_view behaviour = chips::EvidenceOf(num::FunctionOf(parameter.op), DType::kFloat16).name;
  const HalfTable usual = parameter.Default(model);
  const auto table = std::make_shared<HalfTable>(usual);
  for (const Observation& observation : observations) {
    if (observation.series.behaviour != behaviour) continue;
    for (uint64_t i = 0, count = observation.results.size(); i < count; ++i) {
      (*table)[observation.series.operands.front().Bits(i)] = observation.results.Bits(i);
    }
  }
  if (*table != usual) model.*parameter.table = table;
}

}  // namespace

uint64_t CountMisses(const Observations& observations, const NumericModel& model, std::string_view probe) {
  uint64_t misses = 0;
  for (const Observation& observation : observations) {
    if (!probe.empty() && observation.probe != probe) continue;
    const Tensor predicted = observation.series.predict(model);
    const DType type = predicted.dtype();
    for (uint64_t i = 0, count = predicted.size(); i < count; ++i) {
      const uint64_t expected = predicted.Bits(i);
      const uint64_t actual = observation.results.Bits(i);
      misses += expected != actual && !(IsNan(type, expected) && IsNan(type, actual)) ? 1 : 0;
    }
  }
  return misses;
}

NumericModel FitModel(const Observations& observations, std::vector<std::string>& notes) {
  NumericModel model;
  for (const auto& [field, probe] : kSwitchProbes) {
    NumericModel other = model;
    other.*field = !(model.*field);
    if (CountMisses(observations, other, probe) < CountMisses(observations, model, probe)) model = other;
  }
  FitNan(observations, DType::kFloat16, model.half_nan);
  FitNan(observations, DType::kBfloat16, model.bfloat16_nan);
  FitNan(observations, DType::kFloat32, model.float_nan);
  for (const num::TableParameter& parameter : num::kTableParameters) FitTable(observations, parameter, model);
  FitInterpolations(observations, model, notes);
  FitMmad(observations, model, notes);
  return model;
}

}  // namespace ascsim::calibration
