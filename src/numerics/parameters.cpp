#include "numerics/parameters.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "base/names.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::num {
namespace {

template <auto... kPath, class Model>
auto& FieldAt(Model& model) {
  return (model.*....*kPath);
}

template <auto... kPath>
constexpr Parameter SwitchParameter(std::string_view name, std::string_view meaning) {
  return {name, meaning, [](const NumericModel& model) { return fmt::to_string(FieldAt<kPath...>(model)); },
          [](NumericModel& model, std::string_view text) {
            if (text != "true" && text != "false") Fail("expected true or false, found {:.40}", text);
            FieldAt<kPath...>(model) = text == "true";
          }};
}

template <uint32_t kLeast, uint32_t kMost, auto... kPath>
constexpr Parameter NumberParameter(std::string_view name, std::string_view meaning) {
  return {
      name, meaning, [](const NumericModel& model) { return fmt::to_string(FieldAt<kPath...>(model)); },
      [](NumericModel& model, std::string_view text) {
        uint32_t& number = FieldAt<kPath...>(model);
        const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc() || stop != text.data() + text.size() || number != std::clamp(number, kLeast, kMost)) {
          Fail("expected a whole number from {} to {}, found {:.40}", kLeast, kMost, text);
        }
      }};
}

template <auto... kPath>
constexpr Parameter RoundingParameter(std::string_view name, std::string_view meaning) {
  return {name, meaning, [](const NumericModel& model) { return std::string(Name(FieldAt<kPath...>(model))); },
          [](NumericModel& model, std::string_view text) { FieldAt<kPath...>(model) = ParseRoundingName(text); }};
}

template <auto kField, DType kType>
constexpr Parameter NanParameter(std::string_view name, std::string_view meaning) {
  return {name, meaning, [](const NumericModel& model) { return fmt::format("0x{:X}", model.*kField); },
          [](NumericModel& model, std::string_view text) {
            model.*kField = ParseHexBits(text, kType);
            if (!FloatFormatOf(kType).IsNan(model.*kField)) Fail("{} is no NaN of {}", text, Name(kType));
          }};
}

constexpr std::string_view kNanBits = "The bits of every NaN result of this type";
constexpr std::string_view kFusion = "Multiply-adds of this type round once";
constexpr std::string_view kBlockLength = "How many products Mmad adds for each rounding";
constexpr std::string_view kSumBits = "The bits kept of each term, from the largest one's leading bit; 0 is binary64";
constexpr std::string_view kSumRounding = "How the accumulator is rounded";
constexpr std::string_view kJoinsLast = "The products are summed and rounded before the accumulator is added";

constexpr Parameter kNamedParameters[] = {
    NanParameter<&NumericModel::half_nan, DType::kFloat16>("half_nan", kNanBits),
    NanParameter<&NumericModel::bfloat16_nan, DType::kBfloat16>("bfloat16_nan", kNanBits),
    NanParameter<&NumericModel::float_nan, DType::kFloat32>("float_nan", kNanBits),
    SwitchParameter<&NumericModel::flush_half_subnormals>("flush_half_subnormals",
                                                          "Subnormal half operands and results become zero"),
    SwitchParameter<&NumericModel::flush_float_subnormals>("flush_float_subnormals",
                                                           "The same for float and bfloat16_t"),
    SwitchParameter<&NumericModel::casts_overflow_to_infinity>(
        "casts_overflow_to_infinity", "A cast overflows to infinity even where its mode rounds towards zero"),
    SwitchParameter<&NumericModel::integral_zero_keeps_sign>("integral_zero_keeps_sign",
                                                             "A cast from float to float can give -0"),
    SwitchParameter<&NumericModel::fused_half_multiply_add>("fused_half_multiply_add", kFusion),
    SwitchParameter<&NumericModel::fused_float_multiply_add>("fused_float_multiply_add", kFusion),
    NumberParameter<1, 4095, &NumericModel::half_mmad, &Accumulation::block>("half_mmad_block", kBlockLength),
    NumberParameter<0, 47, &NumericModel::half_mmad, &Accumulation::sum_bits>("half_mmad_sum_bits", kSumBits),
    RoundingParameter<&NumericModel::half_mmad, &Accumulation::rounding>("half_mmad_rounding", kSumRounding),
    SwitchParameter<&NumericModel::half_mmad, &Accumulation::accumulator_joins_last>("half_mmad_joins_last",
                                                                                     kJoinsLast),
    NumberParameter<1, 4095, &NumericModel::bfloat16_mmad, &Accumulation::block>("bfloat16_mmad_block", kBlockLength),
    NumberParameter<0, 47, &NumericModel::bfloat16_mmad, &Accumulation::sum_bits>("bfloat16_mmad_sum_bits", kSumBits),
    RoundingParameter<&NumericModel::bfloat16_mmad, &Accumulation::rounding>("bfloat16_mmad_rounding", kSumRounding),
    SwitchParameter<&NumericModel::bfloat16_mmad, &Accumulation::accumulator_joins_last>("bfloat16_mmad_joins_last",
                                                                                         kJoinsLast),
    NumberParameter<1, 4095, &NumericModel::float_mmad, &Accumulation::block>("float_mmad_block", kBlockLength),
    NumberParameter<0, 47, &NumericModel::float_mmad, &Accumulation::sum_bits>("float_mmad_sum_bits", kSumBits),
    RoundingParameter<&NumericModel::float_mmad, &Accumulation::rounding>("float_mmad_rounding", kSumRounding),
    SwitchParameter<&NumericModel::float_mmad, &Accumulation::accumulator_joins_last>("float_mmad_joins_last",
                                                                                      kJoinsLast),
    NumberParameter<1, 4095, &NumericModel::hf32_mmad, &Accumulation::block>("hf32_mmad_block", kBlockLength),
    NumberParameter<0, 47, &NumericModel::hf32_mmad, &Accumulation::sum_bits>("hf32_mmad_sum_bits", kSumBits),
    RoundingParameter<&NumericModel::hf32_mmad, &Accumulation::rounding>("hf32_mmad_rounding", kSumRounding),
    SwitchParameter<&NumericModel::hf32_mmad, &Accumulation::accumulator_joins_last>("hf32_mmad_joins_last",
                                                                                     kJoinsLast),
    NumberParameter<1, 22, &NumericModel::hf32_fraction_bits>(
        "hf32_fraction_bits", "The bits of fraction that an HF32 factor keeps, from 1 to 22"),
    RoundingParameter<&NumericModel::hf32_other_rounding>("hf32_other_rounding",
                                                          "The mode of HF32 that is not ties-to-even"),
};

}  // namespace

std::span<const Parameter> Parameters() { return kNamedParameters; }

const Parameter& FindParameter(std::string_view name) {
  const auto* found = std::ranges::find(kNamedParameters, name, &Parameter::name);
  if (found == std::end(kNamedParameters)) Fail("there is no parameter {:?}", name);
  return *found;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is changed, through a member pointer.
HalfTable TableParameter::Default(NumericModel model) const {
  model.*table = nullptr;
  HalfTable results;
  std::iota(results.begin(), results.end(), 0);
  ApplySpan(op, DType::kFloat16, results.data(), results.data(), results.size(), {&model});
  return results;
}

Rounding ParseRoundingName(std::string_view text) {
  std::vector<std::string_view> names;
  for (int mode = static_cast<int>(Rounding::kNearestEven); mode <= static_cast<int>(Rounding::kOdd); ++mode) {
    if (text == names.emplace_back(Name(static_cast<Rounding>(mode)))) return static_cast<Rounding>(mode);
  }
  Fail("expected one of {}, found {:.40}", fmt::join(names, ", "), text);
}

uint64_t ParseHexBits(std::string_view text, DType type) {
  uint64_t bits = 0;
  const char* const end = text.data() + text.size();
  if (text.starts_with("0x") || text.starts_with("0X")) {
    const auto [stop, error] = std::from_chars(text.data() + 2, end, bits, 16);
    if (error == std::errc() && stop == end && bits <= AllBits(type)) return bits;
  }
  Fail("expected the bits of a {} as hexadecimal text, such as \"0x{:X}\", found {:.40}", Name(type),
       FloatFormatOf(type).nan(), text);
}

}  // namespace ascsim::num
