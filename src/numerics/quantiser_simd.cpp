#include "numerics/quantiser.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/quantiser_simd.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "numerics/cube.h"
#include "numerics/elements.h"
#include "numerics/lanes-inl.h"
#include "numerics/spans.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

using Fields = Quantiser::Fields;

HWY_INLINE Floats LeantLanes(Floats x, int steps) {
  const Ints magnitude = hn::BitCast(kI32, hn::Abs(x));
  const Ints moved =
      magnitude + hn::IfThenElse(hn::BitCast(kI32, x) < hn::Zero(kI32), hn::Set(kI32, -steps), hn::Set(kI32, steps));
  const Floats leant = hn::BitCast(kF32, hn::Min(hn::Max(moved, hn::Zero(kI32)), hn::Set(kI32, 0x7F7FFFFF)));
  return hn::IfThenElse(hn::AndNot(x == hn::Zero(kF32), hn::IsFinite(x)), hn::CopySignToAbs(leant, x), x);
}

template <DType kFrom>
HWY_INLINE Floats Scaled(const Fields& fields, size_t lane, const uint8_t* x, int lean) {
  Floats value;
  if constexpr (kFrom == DType::kFloat32) {
    value = LoadLanes(kF32, x);
  } else {
    Ints whole;
    if constexpr (kFrom == DType::kInt16) whole = hn::PromoteTo(kI32, LoadLanes(PerFloat<int16_t>(), x));
    if constexpr (kFrom == DType::kInt32) whole = LoadLanes(kI32, x);
    if (fields.shifts_any) {
      const Ints most = hn::LoadU(kI32, &fields.most_shifted[lane]);
      whole = hn::Max(hn::Min(whole >> hn::LoadU(kI32, &fields.shifts[lane]), most), hn::Not(most));
    }
    value = hn::ConvertTo(kF32, whole);
  }
  return (lean != 0 ? LeantLanes(value, lean) : value) * hn::LoadU(kF32, &fields.scales[lane]);
}

HWY_INLINE void StoreBytes(const Fields& fields, size_t lane, Floats x, uint8_t* to) {
  const Floats clamped = hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(x), x), hn::Set(kF32, -256)), hn::Set(kF32, 255));
  const Ints least = hn::LoadU(kI32, &fields.least[lane]);
  const Ints sum = hn::NearestInt(clamped) + hn::LoadU(kI32, &fields.offsets[lane]);
  const Ints low = hn::Set(kI32, 0xFF);
  StoreLanes(hn::U8FromU32(hn::BitCast(kU32, hn::Min(hn::Max(sum, least), least + low) & low)), to);
}

// Gives floats or bytes. `dst` has room for one more vector.
template <DType kFrom>
void ScaleRows(const Fields& fields, bool to_bytes, uint8_t* dst, const uint8_t* x, size_t rows, int lean) {
  constexpr size_t kSize = BitWidth(kFrom) / 8;
  const size_t lanes = fields.lanes;
  const uint8_t* const end = x + rows * lanes * kSize;
  uint8_t last[kVectorBytes] = {};
  for (size_t first = 0; first < rows * lanes; first += lanes) {
    for (size_t lane = 0; lane < lanes; lane += kFloatLanes) {
      const uint8_t* from = x + (first + lane) * kSize;
      if (HWY_UNLIKELY(static_cast<size_t>(end - from) < kFloatLanes * kSize))
        from = static_cast<uint8_t*>(std::memcpy(last, from, end - from));
      const Floats value = Scaled<kFrom>(fields, lane, from, lean);
      to_bytes ? StoreBytes(fields, lane, value, dst + first + lane) : StoreLanes(value, dst + (first + lane) * 4);
    }
  }
}

// The Cube's treatment of a float result.
void SettleFloats(uint8_t* values, size_t count, const Rules& rules) {
  const Floats least = hn::Set(kF32, rules.model->flush_float_subnormals ? 0x1p-126F : 0);
  const Floats most = FloatsOfBits(rules.saturate_floats ? 0x7F7FFFFF : 0x7F800000);
  const Floats nan = FloatsOfBits(rules.saturate_floats ? 0 : rules.model->float_nan);
  for (size_t at = 0; at < count * 4; at += kVectorBytes) {
    const Floats x = LoadLanes(kF32, values + at);
    const Floats size = hn::IfThenZeroElse(hn::Abs(x) < least, hn::Min(hn::Abs(x), most));
    StoreLanes(hn::IfThenElse(hn::IsNaN(x), nan, hn::CopySignToAbs(size, x)), values + at);
  }
}

void QuantiseHere(const Fields& fields, Conversion conversion, void* dst, const void* x, size_t rows,
                  const Rules& rules) {
  using enum DType;
  const auto [from, to, rounding] = conversion;
  const size_t count = rows * fields.lanes;
  HWY_ALIGN uint8_t results[Quantiser::kMostValues * 4 + kVectorBytes];
  const auto scale = from == kFloat32 ? ScaleRows<kFloat32> : from == kInt32 ? ScaleRows<kInt32> : ScaleRows<kInt16>;
  scale(fields, !IsFloat(to), results, static_cast<const uint8_t*>(x), rows, kLeanOfScaled * rules.lean);
  if (IsFloat(to) && to != kFloat32) return ConvertSpan({kFloat32, to, rounding}, dst, results, count, rules);
  if (to == kFloat32) SettleFloats(results, count, rules);
  std::memcpy(dst, results, ByteSize(to, count));
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(QuantiseHere);

Quantiser::Quantiser(std::span<const uint64_t> words, size_t lanes) {
  fields_.lanes = lanes;
  const size_t padded = std::min(kMostLanes, lanes + kMaxStepBytes / sizeof(float));
  for (size_t i = 0, next = 0; i < padded; ++i, next = next + 1 == words.size() ? 0 : next + 1) {
    const QuantisationWord word = {words[next]};
    words_[i] = word.bits;
    fields_.shifts_any |= word.shifts();
    fields_.shifts[i] = word.shifts() ? word.shift() : 0;
    fields_.most_shifted[i] = word.shifts() ? INT16_MAX : INT32_MAX;
    fields_.scales[i] = word.scale();
    fields_.offsets[i] = word.offset();
    fields_.least[i] = word.is_signed() ? INT8_MIN : 0;
  }
}

void Quantiser::RunRows(Conversion conversion, void* dst, const void* x, size_t rows, const Rules& rules) const {
  if (SimdEnabled()) return HWY_DYNAMIC_DISPATCH(QuantiseHere)(fields_, conversion, dst, x, rows, rules);
  const auto [from, to, rounding] = conversion;
  const DType wide = from == DType::kInt16 ? DType::kInt32 : from;
  for (size_t i = 0; i < rows * fields_.lanes; ++i) {
    uint64_t value = LoadElement(from, x, i);
    if (from != wide) value = IntegerBits(wide, IntegerValue(from, value), false);
    StoreElement(to, dst, i, Narrow({wide, to, false, true, rounding}, value, words_[i % fields_.lanes], rules));
  }
}

}  // namespace ascsim::num
#endif
