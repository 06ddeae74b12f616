// Vector loops for the Cast pairs that chips have.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/conversion_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<int64_t> kI64;
constexpr hn::ScalableTag<uint64_t> kU64;

// As many lanes of T as a vector has doubles.
template <class T>
using PerDouble = hn::Rebind<T, hn::ScalableTag<double>>;

// The sign of a zero result depends on the target.
template <Rounding kMode, class V>
HWY_INLINE V RoundToIntegral(V v) {
  const hn::DFromV<V> d;
  if constexpr (kMode == Rounding::kNearestEven) return hn::Round(v);
  if constexpr (kMode == Rounding::kFloor) return hn::Floor(v);
  if constexpr (kMode == Rounding::kCeil) return hn::Ceil(v);
  if constexpr (kMode == Rounding::kTrunc) return hn::Trunc(v);
  // Just under a half: the sum still reaches the next integer from a tie, but not from the float before one.
  if constexpr (kMode == Rounding::kNearestAway) return hn::Trunc(v + hn::CopySign(hn::Set(d, 0x1.fffffep-2f), v));
  if constexpr (kMode == Rounding::kOdd) return hn::Floor(v * hn::Set(d, 0.5f)) + hn::Ceil(v * hn::Set(d, 0.5f));
}

// Rounds to a float that converts to half exactly, or overflows as the mode requires.
template <Rounding kMode>
HWY_INLINE Floats RoundForHalf(Floats v) {
  if constexpr (kMode == Rounding::kNearestEven) return v;
  const Floats magnitude = hn::Abs(v);
  const Floats subnormal = RoundToIntegral<kMode>(v * hn::Set(kF32, 0x1p24f)) * hn::Set(kF32, 0x1p-24f);
  Floats rounded = hn::IfThenElse(magnitude < hn::Set(kF32, 0x1p-14f), subnormal, RoundLowBits<kMode, 13>(v));
  if constexpr (kMode != Rounding::kCeil && kMode != Rounding::kNearestAway)
    rounded = hn::Min(rounded, hn::Set(kF32, 65504));
  if constexpr (kMode != Rounding::kFloor && kMode != Rounding::kNearestAway)
    rounded = hn::Max(rounded, hn::Set(kF32, -65504));
  return hn::IfThenElse(magnitude < FloatsOfBits(0x7F800000), hn::CopySign(rounded, v), v);
}

// Rounds and clamps to [kLowest, kHighest], which is at most 16 bits wide. Only the low 16 bits of a lane are valid.
template <Rounding kMode, int kLowest, int kHighest>
HWY_INLINE Words ToNarrowInteger(Floats v) {
  v = hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(v), v), hn::Set(kF32, kLowest)), hn::Set(kF32, kHighest));
  if constexpr (kMode != Rounding::kNearestEven) v = RoundToIntegral<kMode>(v);
  return hn::BitCast(kU32, v + hn::Set(kF32, 0x1.8p23f));  // The last place of the sum is 1.
}

// Integers of at most 16 bits, which floats hold exactly.
template <class T>
struct NarrowLanes : Plain<T, PerFloat<T>> {
  static HWY_INLINE Floats Load(const uint8_t* from) {
    return hn::ConvertTo(kF32, hn::PromoteTo(kI32, LoadLanes(PerFloat<T>(), from)));
  }

  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
#if HWY_TARGET == HWY_AVX3
    // The conversion rounds, and gives the lowest integer for what is out of range. The narrowing then clamps.
    if constexpr (hwy::IsSigned<T>() && (kMode == Rounding::kNearestEven || kMode == Rounding::kTrunc)) {
      const __m512 below =
          _mm512_maskz_min_ps(_mm512_cmp_ps_mask(v.raw, v.raw, _CMP_ORD_Q), v.raw, _mm512_set1_ps(0x1p15f));
      const __m512i whole = kMode == Rounding::kTrunc ? _mm512_maskz_cvttps_epi32(0xFFFF, below)
                                                      : _mm512_maskz_cvtps_epi32(0xFFFF, below);
      if constexpr (sizeof(T) == 1)
        return _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_maskz_cvtsepi32_epi8(0xFFFF, whole));
      return _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_maskz_cvtsepi32_epi16(0xFFFF, whole));
    }
#endif
    const Words words = ToNarrowInteger<kMode, hwy::LimitsMin<T>(), hwy::LimitsMax<T>()>(v);
    StoreLanes(hn::TruncateTo(PerFloat<hwy::MakeUnsigned<T>>(), words), to);
  }
};

// A byte's two elements are the two halves of a 64-bit lane.
struct Int4Lanes {
  static constexpr size_t kBytes = kFloatLanes / 2;

  static HWY_INLINE Floats Load(const uint8_t* from) {
    const auto bytes = hn::PromoteTo(kU64, hn::PromoteTo(PerDouble<uint32_t>(), hn::LoadU(PerDouble<uint8_t>(), from)));
    const Ints nibbles = hn::BitCast(kI32, bytes | hn::ShiftLeft<28>(bytes));
    return hn::ConvertTo(kF32, hn::ShiftRight<28>(hn::ShiftLeft<28>(nibbles)));
  }

  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    const auto pairs = hn::BitCast(kU64, ToNarrowInteger<kMode, -8, 7>(v) & hn::Set(kU32, 0xF));
    StoreLanes(hn::TruncateTo(PerDouble<uint8_t>(), pairs | hn::ShiftRight<28>(pairs)), to);
  }
};

// The remaining results of a cast whose source fits a float.
struct ToInt32 : Plain<int32_t> {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    // Quantised values are small, and then one addition rounds them.
    const Floats anchor = hn::Set(kF32, 0x1.8p23f);
    if (kMode == Rounding::kNearestEven && HWY_LIKELY(hn::AllTrue(kF32, hn::Abs(v) < hn::Set(kF32, 0x1p22f))))
      return StoreLanes(hn::BitCast(kI32, v + anchor) - hn::BitCast(kI32, anchor), to);
    StoreLanes(hn::ConvertTo(kI32, RoundToIntegral<kMode>(hn::IfThenZeroElse(hn::IsNaN(v), v))), to);  // It clamps.
  }
};

struct ToInt64 {
  static constexpr size_t kBytes = 2 * kVectorBytes;

  // Highway 1.0.3's emulation fails to clamp 2^63 itself.
  static HWY_INLINE auto Clamped(Doubles v) {
    const auto too_large = v >= hn::Set(kF64, 0x1p63);
    return hn::IfThenElse(hn::RebindMask(kI64, too_large), hn::Set(kI64, INT64_MAX),
                          hn::ConvertTo(kI64, hn::IfThenZeroElse(too_large, v)));
  }

  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    v = RoundToIntegral<kMode>(hn::IfThenZeroElse(hn::IsNaN(v), v));
    StoreLanes(Clamped(hn::PromoteTo(kF64, hn::LowerHalf(PerDouble<float>(), v))), to);
    StoreLanes(Clamped(hn::PromoteTo(kF64, hn::UpperHalf(PerDouble<float>(), v))), to + kVectorBytes);
  }
};

struct ToHalf : HalfLanes {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    HalfLanes::Store(RoundForHalf<kMode>(v), to);
  }
};

// For a chip whose casts give infinity past the last binade, whatever the mode.
struct ToHalfOrInfinity : HalfLanes {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    HalfLanes::Store(hn::IfThenElse(hn::Abs(v) < hn::Set(kF32, 0x1p16f), RoundForHalf<kMode>(v), v), to);
  }
};

struct ToFloat : FloatLanes {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    FloatLanes::Store(v, to);
  }
};

struct ToIntegralFloat : FloatLanes {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    FloatLanes::Store(RoundToIntegral<kMode>(v) + hn::Zero(kF32), to);  // -0 becomes +0.
  }
};

// For a chip on which a negative number may round to -0. That of -0 itself is still +0.
struct ToSignedIntegralFloat : FloatLanes {
  template <Rounding kMode>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    FloatLanes::Store(hn::IfThenZeroElse(v == hn::Zero(kF32), hn::CopySign(RoundToIntegral<kMode>(v), v)), to);
  }
};

template <class From, class To>
struct ThroughFloat {
  static constexpr size_t kLanes = kFloatLanes;

  template <Rounding kMode>
  static void Loop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    const size_t vectors = count / kLanes;
#pragma GCC unroll 4
    for (size_t i = 0; i < vectors; ++i) {
      To::template Store<kMode>(From::Load(x + i * From::kBytes), dst + i * To::kBytes);
    }
  }
};

template <class T>
struct WideIntegerToFloat {
  static constexpr size_t kLanes = kFloatLanes / 2;

  static HWY_INLINE Doubles Load(const uint8_t* from) {
    const auto v = LoadLanes(PerDouble<T>(), from);
    if constexpr (sizeof(T) == 4) {
      return hn::PromoteTo(kF64, v);
    } else {
      // Round to odd what a double cannot hold, so that the rounding to float still sees every lost bit.
      const auto low = hn::Set(kI64, 0x7FF);
      const auto odd = hn::AndNot(low, v | ((v & low) + low));
      const auto fits = hn::ShiftRight<53>(v) == hn::BroadcastSignBit(v);
      return hn::ConvertTo(kF64, hn::IfThenElse(fits, v, odd));
    }
  }

  template <Rounding kMode>
  static void Loop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
    for (size_t i = 0; i < count; i += kLanes) {
      StoreLanes(hn::DemoteTo(PerDouble<float>(), RoundLowBits<kMode, 29>(Load(x + i * sizeof(T)))), dst + 4 * i);
    }
  }
};

void Int32ToNearestFloat(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t i = 0; i < count; i += kFloatLanes)
    StoreLanes(hn::ConvertTo(kF32, LoadLanes(kI32, x + 4 * i)), dst + 4 * i);
}

void Int32ToHalf(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t deq_scale, size_t count) {
  const Floats scale = FromHalfBits(hn::Set(PerFloat<uint16_t>(), static_cast<uint16_t>(deq_scale)));
  const auto scaled = [&](size_t i) HWY_ATTR { return hn::ConvertTo(kF32, LoadLanes(kI32, x + 4 * i)) * scale; };
  if (!hn::AllTrue(kF32, hn::IsFinite(scale))) {
    for (size_t i = 0; i < count; i += kFloatLanes) HalfLanes::Store(scaled(i), dst + 2 * i);
    return;
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i += kFloatLanes) StoreLanes(ToHalfBits<false>(scaled(i)), dst + 2 * i);
}

void Int32ToInt16(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t i = 0; i < count; i += kFloatLanes) {
    StoreLanes(hn::DemoteTo(PerFloat<int16_t>(), LoadLanes(kI32, x + 4 * i)), dst + 2 * i);
  }
}

void Int32ToInt64(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t i = 0; i < count; i += kFloatLanes / 2) {
    StoreLanes(hn::PromoteTo(kI64, LoadLanes(PerDouble<int32_t>(), x + 4 * i)), dst + 8 * i);
  }
}

void Int64ToInt32(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t i = 0; i < count; i += kFloatLanes / 2) {
    const auto clamped =
        hn::Min(hn::Max(LoadLanes(kI64, x + 8 * i), hn::Set(kI64, INT32_MIN)), hn::Set(kI64, INT32_MAX));
    StoreLanes(hn::TruncateTo(PerDouble<uint32_t>(), hn::BitCast(kU64, clamped)), dst + 4 * i);
  }
}

using Modes = EnumArray<Rounding::kHybrid, Kernel>;

void AddEveryMode(Modes& modes, Kernel kernel) {
  for (Kernel& mode : modes.items) mode = kernel;
}

template <class From, class To>
void AddExact(Modes& modes) {
  AddEveryMode(modes, {ThroughFloat<From, To>::template Loop<Rounding::kNearestEven>, kFloatLanes});
}

template <class Cast>
void AddRounded(Modes& modes) {
  using enum Rounding;
  modes[kNone] = modes[kNearestEven] = {Cast::template Loop<kNearestEven>, Cast::kLanes};
  modes[kFloor] = {Cast::template Loop<kFloor>, Cast::kLanes};
  modes[kCeil] = {Cast::template Loop<kCeil>, Cast::kLanes};
  modes[kNearestAway] = {Cast::template Loop<kNearestAway>, Cast::kLanes};
  modes[kTrunc] = {Cast::template Loop<kTrunc>, Cast::kLanes};
}

void AddConversions(Kernels& kernels) {
  using enum DType;
  auto& casts = kernels.convert;
  AddExact<Int4Lanes, ToHalf>(casts[kInt4][kFloat16]);
  AddExact<NarrowLanes<int8_t>, ToHalf>(casts[kInt8][kFloat16]);
  AddExact<NarrowLanes<uint8_t>, ToHalf>(casts[kUint8][kFloat16]);
  AddExact<NarrowLanes<int16_t>, ToFloat>(casts[kInt16][kFloat32]);
  AddRounded<ThroughFloat<NarrowLanes<int16_t>, ToHalf>>(casts[kInt16][kFloat16]);

  AddExact<HalfLanes, ToFloat>(casts[kFloat16][kFloat32]);
  AddRounded<ThroughFloat<HalfLanes, Int4Lanes>>(casts[kFloat16][kInt4]);
  AddRounded<ThroughFloat<HalfLanes, NarrowLanes<int8_t>>>(casts[kFloat16][kInt8]);
  AddRounded<ThroughFloat<HalfLanes, NarrowLanes<uint8_t>>>(casts[kFloat16][kUint8]);
  AddRounded<ThroughFloat<HalfLanes, NarrowLanes<int16_t>>>(casts[kFloat16][kInt16]);
  AddRounded<ThroughFloat<HalfLanes, ToInt32>>(casts[kFloat16][kInt32]);
  AddRounded<ThroughFloat<HalfLanes, Bfloat16Lanes>>(casts[kFloat16][kBfloat16]);

  AddExact<Bfloat16Lanes, ToFloat>(casts[kBfloat16][kFloat32]);
  AddRounded<ThroughFloat<Bfloat16Lanes, ToInt32>>(casts[kBfloat16][kInt32]);
  AddRounded<ThroughFloat<Bfloat16Lanes, ToHalf>>(casts[kBfloat16][kFloat16]);

  AddRounded<ThroughFloat<FloatLanes, ToHalf>>(casts[kFloat32][kFloat16]);
  casts[kFloat32][kFloat16][Rounding::kOdd] = {ThroughFloat<FloatLanes, ToHalf>::Loop<Rounding::kOdd>, kFloatLanes};
  AddRounded<ThroughFloat<FloatLanes, Bfloat16Lanes>>(casts[kFloat32][kBfloat16]);
  AddRounded<ThroughFloat<FloatLanes, NarrowLanes<int16_t>>>(casts[kFloat32][kInt16]);
  AddRounded<ThroughFloat<FloatLanes, ToInt32>>(casts[kFloat32][kInt32]);
  AddRounded<ThroughFloat<FloatLanes, ToInt64>>(casts[kFloat32][kInt64]);
  AddRounded<ThroughFloat<FloatLanes, ToIntegralFloat>>(casts[kFloat32][kFloat32]);
  casts[kFloat32][kFloat32][Rounding::kNone] = {};

  auto& others = kernels.convert_otherwise;
  AddRounded<ThroughFloat<FloatLanes, ToHalfOrInfinity>>(others[kFloat16]);
  others[kFloat16][Rounding::kOdd] = {ThroughFloat<FloatLanes, ToHalfOrInfinity>::Loop<Rounding::kOdd>, kFloatLanes};
  AddRounded<ThroughFloat<FloatLanes, ToSignedIntegralFloat>>(others[kFloat32]);
  others[kFloat32][Rounding::kNone] = {};

  AddEveryMode(casts[kInt32][kInt16], {Int32ToInt16, kFloatLanes});
  AddEveryMode(casts[kInt32][kInt64], {Int32ToInt64, kFloatLanes / 2});
  AddEveryMode(casts[kInt32][kFloat16], {Int32ToHalf, kFloatLanes});
  Modes& to_float = casts[kInt32][kFloat32];
  AddRounded<WideIntegerToFloat<int32_t>>(to_float);
  to_float[Rounding::kNone] = to_float[Rounding::kNearestEven] = {Int32ToNearestFloat, kFloatLanes};

  AddEveryMode(casts[kInt64][kInt32], {Int64ToInt32, kFloatLanes / 2});
  AddRounded<WideIntegerToFloat<int64_t>>(casts[kInt64][kFloat32]);
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddConversions);

void AddConversionKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddConversions)(kernels); }

}  // namespace ascsim::num
#endif
