// What the vector loops share: element types as lanes, rounding, and the loops themselves.
//
// Highway includes this once per target, so the guard toggles.
#if defined(ASCSIM_NUMERICS_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_NUMERICS_LANES_INL_H
#undef ASCSIM_NUMERICS_LANES_INL_H
#else
#define ASCSIM_NUMERICS_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "numerics/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kF32;
inline constexpr hn::ScalableTag<int32_t> kI32;
inline constexpr hn::ScalableTag<uint32_t> kU32;
inline constexpr hn::ScalableTag<double> kF64;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<int32_t>>;
using Words = hn::Vec<hn::ScalableTag<uint32_t>>;
using Doubles = hn::Vec<hn::ScalableTag<double>>;

inline constexpr size_t kVectorBytes = hn::MaxLanes(hn::ScalableTag<uint8_t>());
inline constexpr size_t kFloatLanes = kVectorBytes / 4;
static_assert(2 * kVectorBytes <= kMaxStepBytes);

// As many lanes of T as a vector has floats.
template <class T>
using PerFloat = hn::Rebind<T, hn::ScalableTag<float>>;

// These go through bytes, because elements need not be aligned.
template <class D>
HWY_INLINE hn::Vec<D> LoadLanes(D d, const uint8_t* from) {
  return hn::BitCast(d, hn::LoadU(hn::Repartition<uint8_t, D>(), from));
}

template <class V>
HWY_INLINE void StoreLanes(V v, uint8_t* to) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
  hn::StoreU(hn::BitCast(bytes, v), bytes, to);
}

HWY_INLINE Floats FloatsOfBits(uint32_t bits) { return hn::BitCast(kF32, hn::Set(kU32, bits)); }

HWY_INLINE Floats CanonicalNan(Floats v) { return hn::IfThenElse(hn::IsNaN(v), FloatsOfBits(0x7FFFFFFF), v); }

HWY_INLINE Floats Divide(Floats x, Floats y) {
#if HWY_TARGET == HWY_EMU128
  // Newer releases of the emulation give 0 for a zero divisor.
  return hn::IfThenElse(y == hn::Zero(kF32), x * (y | FloatsOfBits(0x7F800000)), x / y);
#else
  return x / y;
#endif
}

// To nearest even.
HWY_INLINE auto NearestFloats(Doubles v) {
  const hn::Rebind<float, hn::ScalableTag<double>> d;
#if HWY_TARGET == HWY_EMU128
  // The emulation stops at the largest float.
  const auto overflows = hn::Abs(v) >= hn::Set(kF64, 0x1.ffffffp127);
  return hn::DemoteTo(d, v) * hn::DemoteTo(d, hn::IfThenElse(overflows, hn::Set(kF64, 2), hn::Set(kF64, 1)));
#else
  return hn::DemoteTo(d, v);
#endif
}

// a + b rounded to odd, which a later rounding to fewer bits cannot tell from the exact sum.
template <class V>
HWY_INLINE V SumRoundedToOdd(V a, V b) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> di;
  const V sum = a + b;
  const V b_part = sum - a;
  const V error = (a - (sum - b_part)) + (b - b_part);
  const auto bits = hn::BitCast(di, sum);
  const auto odd = (bits + hn::BroadcastSignBit(bits ^ hn::BitCast(di, error))) | hn::Set(di, 1);
  return hn::IfThenElse(hn::Abs(error) > hn::Zero(d), hn::BitCast(d, odd), sum);
}

// Highway's half conversions are right only where the processor has them.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128)

HWY_INLINE Floats FromHalfBits(hn::Vec<PerFloat<uint16_t>> bits) {
  return hn::PromoteTo(kF32, hn::BitCast(PerFloat<hwy::float16_t>(), bits));
}

// The conversion keeps the top of a payload, so one canonical NaN becomes the other.
template <bool kMayBeNan = true>
HWY_INLINE hn::Vec<PerFloat<uint16_t>> ToHalfBits(Floats v) {
  return hn::BitCast(PerFloat<uint16_t>(), hn::DemoteTo(PerFloat<hwy::float16_t>(), kMayBeNan ? CanonicalNan(v) : v));
}

#else

HWY_INLINE Floats FromHalfBits(hn::Vec<PerFloat<uint16_t>> bits) {
  const Ints wide = hn::PromoteTo(kI32, bits);
  const Ints magnitude = wide & hn::Set(kI32, 0x7FFF);
  const Ints rebias =
      hn::IfThenElse(magnitude > hn::Set(kI32, 0x7BFF), hn::Set(kI32, 224 << 23), hn::Set(kI32, 112 << 23));
  const Ints subnormal = hn::BitCast(kI32, hn::ConvertTo(kF32, magnitude) * hn::Set(kF32, 0x1p-24f));
  const Ints result =
      hn::IfThenElse(magnitude < hn::Set(kI32, 0x400), subnormal, hn::ShiftLeft<13>(magnitude) + rebias);
  return hn::BitCast(kF32, result | hn::ShiftLeft<16>(wide ^ magnitude));
}

template <bool kMayBeNan = true>
HWY_INLINE hn::Vec<PerFloat<uint16_t>> ToHalfBits(Floats v) {
  const Ints bits = hn::BitCast(kI32, v);
  const Ints magnitude = hn::Min(bits & hn::Set(kI32, 0x7FFFFFFF), hn::BitCast(kI32, hn::Set(kF32, 0x1p16f)));
  const Ints odd = hn::ShiftRight<13>(magnitude) & hn::Set(kI32, 1);
  const Ints normal = hn::ShiftRight<13>(magnitude + hn::Set(kI32, 0xFFF - (112 << 23)) + odd);
  // The last place of 0.5f is that of a subnormal half, so the addition rounds to one.
  const Floats anchor = hn::Set(kF32, 0.5f);
  const Ints subnormal = hn::BitCast(kI32, hn::BitCast(kF32, magnitude) + anchor) - hn::BitCast(kI32, anchor);
  const Ints sign = hn::ShiftRight<16>(bits) & hn::Set(kI32, 0x8000);
  const Ints result = sign | hn::IfThenElse(magnitude < hn::Set(kI32, 113 << 23), subnormal, normal);
  return hn::DemoteTo(PerFloat<uint16_t>(),
                      hn::IfThenElse(hn::RebindMask(kI32, hn::IsNaN(v)), hn::Set(kI32, 0x7FFF), result));
}

#endif

// Rounds away the low bits of sign-and-magnitude floats, leaving them zero. A carry runs into the exponent.
template <Rounding kMode, int kBits, class V>
HWY_INLINE V RoundLowBits(V v) {
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const auto bits = hn::BitCast(du, v);
  const auto low = hn::Set(du, (1 << kBits) - 1);
  const auto negative = hn::BitCast(du, hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<decltype(d)>(), v)));
  auto rounded = bits;
  if constexpr (kMode == Rounding::kNearestEven) {
    rounded = bits + hn::ShiftRight<1>(low) + (hn::ShiftRight<kBits>(bits) & hn::Set(du, 1));
  }
  if constexpr (kMode == Rounding::kNearestAway) rounded = bits + hn::Set(du, 1 << (kBits - 1));
  if constexpr (kMode == Rounding::kFloor) rounded = bits + (negative & low);
  if constexpr (kMode == Rounding::kCeil) rounded = bits + hn::AndNot(negative, low);
  if constexpr (kMode == Rounding::kOdd) rounded = bits | ((bits & low) + low);
  return hn::BitCast(d, hn::AndNot(low, rounded));
}

// A lane format moves kLanes elements, which take kBytes, between memory and a vector. This one changes nothing.
template <class T, class D = hn::ScalableTag<T>>
struct Plain {
  using Bits = hwy::MakeUnsigned<T>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr size_t kBytes = kLanes * sizeof(T);

  static HWY_INLINE hn::Vec<D> Load(const uint8_t* from) { return LoadLanes(D(), from); }
  static HWY_INLINE void Store(hn::Vec<D> v, uint8_t* to) { StoreLanes(v, to); }
};

// The next three compute in float. A store rounds to nearest even, and writes the canonical NaN.
struct FloatLanes : Plain<float> {
  static constexpr DType kType = DType::kFloat32;

  static HWY_INLINE void Store(Floats v, uint8_t* to) { StoreLanes(CanonicalNan(v), to); }
};

struct HalfLanes : Plain<uint16_t, PerFloat<uint16_t>> {
  static constexpr DType kType = DType::kFloat16;

  static HWY_INLINE Floats Load(const uint8_t* from) { return FromHalfBits(Plain::Load(from)); }
  static HWY_INLINE void Store(Floats v, uint8_t* to) { StoreLanes(ToHalfBits(v), to); }
};

struct Bfloat16Lanes : Plain<uint16_t, PerFloat<uint16_t>> {
  static constexpr DType kType = DType::kBfloat16;

  static HWY_INLINE Floats Load(const uint8_t* from) {
    return hn::BitCast(kF32, hn::ShiftLeft<16>(hn::PromoteTo(kU32, Plain::Load(from))));
  }

  template <Rounding kMode = Rounding::kNearestEven>
  static HWY_INLINE void Store(Floats v, uint8_t* to) {
    const Floats rounded = hn::IfThenElse(hn::IsNaN(v), FloatsOfBits(0x7FFFFFFF), RoundLowBits<kMode, 16>(v));
    StoreLanes(hn::DemoteTo(PerFloat<int16_t>(), hn::ShiftRight<16>(hn::BitCast(kI32, rounded))), to);
  }
};

// Lets one loop read its second operand from memory, or from a vector of one scalar that it never moves past.
template <class Format>
class SecondLanes {
 public:
  // Owned by the caller, and no member: a pointer into this object would keep it out of registers.
  struct alignas(kVectorBytes) Repeated {
    uint8_t bytes[kVectorBytes];
  };

  HWY_INLINE SecondLanes(const uint8_t* y, uint64_t scalar, Repeated& repeated) : data_(y) {
    if (y != nullptr) return;
    using Bits = typename Format::Bits;
    StoreLanes(hn::Set(hn::ScalableTag<Bits>(), static_cast<Bits>(scalar)), repeated.bytes);
    data_ = repeated.bytes;
    stride_ = 0;
  }

  HWY_INLINE auto Next() {
    const auto v = Format::Load(data_);
    data_ += stride_;
    return v;
  }

 private:
  const uint8_t* data_;
  size_t stride_ = Format::kBytes;
};

template <class Format, class Op>
void UnaryLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  const size_t bytes = count * sizeof(typename Format::Bits);
#pragma GCC unroll 4
  for (size_t at = 0; at < bytes; at += Format::kBytes) {
    Format::Store(Op::Apply(Format::Load(x + at)), dst + at);
  }
}

template <class Format, class Op>
inline constexpr Kernel kUnaryKernel{UnaryLoop<Format, Op>, Format::kLanes};

template <class Format, class Op>
void BinaryLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  typename SecondLanes<Format>::Repeated repeated;
  SecondLanes<Format> second(y, scalar, repeated);
  const size_t bytes = count * sizeof(typename Format::Bits);
#pragma GCC unroll 4
  for (size_t at = 0; at < bytes; at += Format::kBytes) {
    Format::Store(Op::Apply(Format::Load(x + at), second.Next()), dst + at);
  }
}

template <class Format, class Op>
inline constexpr Kernel kBinaryKernel{BinaryLoop<Format, Op>, Format::kLanes};

}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
