#include "numerics/quantiser.h"

#include "numerics/cube.h"
#include "numerics/elements.h"
#include "numerics/interval.h"
#include "numerics/spans.h"

namespace ascsim::num {
namespace {

void Clamp(DType type, void* values, size_t count, int64_t least, int64_t most, const Rules& rules) {
  ApplyScalarSpan(BinaryOp::kMax, type, values, values, least & AllBits(type), count, rules);
  ApplyScalarSpan(BinaryOp::kMin, type, values, values, most & AllBits(type), count, rules);
}

}  // namespace

Quantiser::Quantiser(std::span<const uint64_t> words, size_t lanes) : lanes_(lanes) {
  const QuantisationWord first = {words[0]};
  for (size_t i = 0, next = 0; i < lanes; ++i, next = next + 1 == words.size() ? 0 : next + 1) {
    const QuantisationWord word = {words[next]};
    uniform_ &= word.is_signed() == first.is_signed() && word.shifts() == first.shifts() &&
                (!word.shifts() || word.shift() == first.shift());
    words_[i] = word.bits;
    scales_[i] = word.scale();
    offsets_[i] = static_cast<int16_t>(word.offset());
  }
}

void Quantiser::Run(DType from, DType to, void* dst, const void* x, const Rules& rules) const {
  using enum DType;
  constexpr Rounding kNearest = Rounding::kNearestEven;
  if (!uniform_) {
    for (size_t i = 0; i < lanes_; ++i) {
      uint64_t value = LoadElement(from, x, i);
      if (from == kInt16) value = IntegerBits(kInt32, IntegerValue(from, value), false);
      StoreElement(to, dst, i, Narrow({from == kInt16 ? kInt32 : from, to, false}, value, words_[i], rules));
    }
    return;
  }
  // The chip's modes act on the result alone.
  static const NumericModel kDefaultModel;
  const Rules plain = {&kDefaultModel};
  const QuantisationWord first = {words_[0]};
  alignas(64) uint8_t values[kMostLanes * sizeof(float)];
  if (from == kInt32 && first.shifts()) {
    ApplyScalarSpan(BinaryOp::kShiftRight, from, values, x, first.shift(), lanes_, plain);
    Clamp(from, values, lanes_, INT16_MIN, INT16_MAX, plain);
    x = values;
  }
  if (from != kFloat32) {
    ConvertSpan({from, kFloat32, kNearest}, values, x, lanes_, plain);
    x = values;
  }
  if (rules.lean != 0) {
    LeanSpan(kFloat32, values, x, lanes_, kLeanOfScaled * rules.lean);
    x = values;
  }
  ApplySpan(BinaryOp::kMul, kFloat32, values, x, scales_.data(), lanes_, plain);
  if (IsFloat(to)) return ConvertSpan({kFloat32, to, kNearest}, dst, values, lanes_, rules);
  ConvertSpan({kFloat32, kInt16, kNearest}, values, values, lanes_, plain);
  Clamp(kInt16, values, lanes_, -256, 255, plain);
  ApplySpan(BinaryOp::kAdd, kInt16, values, values, offsets_.data(), lanes_, plain);
  // Half holds these sums exactly, and its cast to 8 bits clamps.
  ConvertSpan({kInt16, kFloat16, kNearest}, values, values, lanes_, plain);
  ConvertSpan({kFloat16, first.is_signed() ? kInt8 : kUint8, kNearest}, dst, values, lanes_, plain);
}

}  // namespace ascsim::num
