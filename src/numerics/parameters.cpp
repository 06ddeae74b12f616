#include "numerics/parameters.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::num {
namespace {

template <auto kField>
constexpr Parameter SwitchParameter(std::string_view name) {
  return {name, [](const NumericModel& model) { return fmt::to_string(model.*kField); },
          [](NumericModel& model, std::string_view text) {
            if (text != "true" && text != "false") Fail("expected true or false, found {:.40}", text);
            model.*kField = text == "true";
          }};
}

template <auto kField, DType kType>
constexpr Parameter NanParameter(std::string_view name) {
  return {name, [](const NumericModel& model) { return fmt::format("0x{:X}", model.*kField); },
          [](NumericModel& model, std::string_view text) {
            model.*kField = ParseHexBits(text, kType);
            if (!FormatOf(kType).IsNan(model.*kField)) Fail("{} is no NaN of {}", text, Name(kType));
          }};
}

constexpr Parameter kNamedParameters[] = {
    NanParameter<&NumericModel::half_nan, DType::kFloat16>("half_nan"),
    NanParameter<&NumericModel::bfloat16_nan, DType::kBfloat16>("bfloat16_nan"),
    NanParameter<&NumericModel::float_nan, DType::kFloat32>("float_nan"),
    SwitchParameter<&NumericModel::flush_half_subnormals>("flush_half_subnormals"),
    SwitchParameter<&NumericModel::flush_float_subnormals>("flush_float_subnormals"),
    SwitchParameter<&NumericModel::casts_overflow_to_infinity>("casts_overflow_to_infinity"),
    SwitchParameter<&NumericModel::integral_zero_keeps_sign>("integral_zero_keeps_sign"),
    SwitchParameter<&NumericModel::fused_half_multiply_add>("fused_half_multiply_add"),
    SwitchParameter<&NumericModel::fused_float_multiply_add>("fused_float_multiply_add"),
};

}  // namespace

std::span<const Parameter> Parameters() { return kNamedParameters; }

const Parameter& FindParameter(std::string_view name) {
  const auto* found = std::ranges::find(kNamedParameters, name, &Parameter::name);
  if (found == std::end(kNamedParameters)) Fail("there is no parameter {:?}", name);
  return *found;
}

HalfTable TableParameter::Default(NumericModel model) const {
  model.*table = nullptr;
  HalfTable results;
  std::iota(results.begin(), results.end(), 0);
  ApplySpan(op, DType::kFloat16, results.data(), results.data(), results.size(), {&model});
  return results;
}

uint64_t ParseHexBits(std::string_view text, DType type) {
  uint64_t bits = 0;
  const char* const end = text.data() + text.size();
  if (text.starts_with("0x") || text.starts_with("0X")) {
    const auto [stop, error] = std::from_chars(text.data() + 2, end, bits, 16);
    if (error == std::errc() && stop == end && bits <= AllBits(type)) return bits;
  }
  Fail("expected the bits of a {} as hexadecimal text, such as \"0x{:X}\", found {:.40}", Name(type),
       FormatOf(type).nan(), text);
}

}  // namespace ascsim::num
