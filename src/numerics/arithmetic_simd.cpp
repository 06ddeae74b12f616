// Vector loops for arithmetic, logic, reductions, Compare and Select.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/arithmetic_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "numerics/elements.h"
#include "numerics/lanes-inl.h"
#include "numerics/spans.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

template <UnaryOp kOp>
struct Unary {
  template <class V>
  static HWY_INLINE V Apply(V x) {
    const V zero = hn::Zero(hn::DFromV<V>());
    if constexpr (kOp == UnaryOp::kNot) {
      return hn::Not(x);
    } else if constexpr (kOp == UnaryOp::kAbs && hwy::IsFloat<hn::TFromV<V>>()) {
      return hn::Abs(x);
    } else if constexpr (kOp == UnaryOp::kAbs) {
      // Unsigned, so that the lowest integer wraps on every target.
      const hn::RebindToUnsigned<hn::DFromV<V>> du;
      const auto sign = hn::BitCast(du, hn::BroadcastSignBit(x));
      return hn::BitCast(hn::DFromV<V>(), (hn::BitCast(du, x) ^ sign) - sign);
    } else if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
      return hn::IfThenZeroElse(x <= zero, x);
    } else {
      return hn::Max(x, zero);
    }
  }
};

template <BinaryOp kOp>
struct Binary {
  template <class V>
  static HWY_INLINE V Apply(V x, V y) {
    if constexpr (kOp == BinaryOp::kAdd) return x + y;
    if constexpr (kOp == BinaryOp::kSub) return x - y;
    if constexpr (kOp == BinaryOp::kMul) return x * y;
    if constexpr (kOp == BinaryOp::kDiv) return Divide(x, y);
    if constexpr (kOp == BinaryOp::kMax) return hn::Max(x, y);
    if constexpr (kOp == BinaryOp::kMin) return hn::Min(x, y);
    if constexpr (kOp == BinaryOp::kAnd) return x & y;
    if constexpr (kOp == BinaryOp::kOr) return x | y;
  }
};

// Max or Min of floats held as signed integers, which order them alike unless both are negative. Hosts differ over NaN
// and the two zeros; integers do not.
template <BinaryOp kOp, int32_t kInfinity>
struct Extreme {
  template <class V>
  static HWY_INLINE V Apply(V x, V y) {
    const hn::DFromV<V> d;
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
    // Between equals, and beside a NaN, x86 takes the second operand. The two orders then tell all, in half the steps.
    if constexpr (sizeof(hn::TFromV<V>) == sizeof(float)) {
      const Floats one = Binary<kOp>::Apply(hn::BitCast(kF32, x), hn::BitCast(kF32, y));
      const Floats other = Binary<kOp>::Apply(hn::BitCast(kF32, y), hn::BitCast(kF32, x));
      const Floats chosen = kOp == BinaryOp::kMax ? one & other : one | other;
      return hn::BitCast(d, hn::IfThenElse(one == other, chosen, FloatsOfBits(0x7FFFFFFF)));
    }
#endif
    const V nan = hn::Set(d, hwy::LimitsMax<hn::TFromV<V>>());
    const V reversed = hn::BroadcastSignBit(x & y) & (x ^ y);
    const V chosen = Binary<kOp>::Apply(x, y) ^ reversed;
    return hn::IfThenElse(hn::Max(x & nan, y & nan) > hn::Set(d, kInfinity), nan, chosen);
  }
};

// On the bits of floats. `scalar` is a Treatment.
template <class T, DType kType>
void TreatLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t scalar, size_t count) {
  constexpr FloatFormat kFormat = FloatFormatOf(kType);
  const hn::ScalableTag<T> d;
  const auto all = [d](uint64_t bits) HWY_ATTR { return hn::Set(d, static_cast<T>(bits)); };
  const auto least = all((scalar & Treatment::kFlushes) != 0 ? kFormat.smallest_normal() : 0);
  const auto infinity = all(kFormat.infinity());
  const auto ceiling = all((scalar & Treatment::kSaturates) != 0 ? kFormat.largest() : kFormat.infinity());
  const auto nan = all(scalar);
#pragma GCC unroll 2
  for (size_t at = 0; at < count * sizeof(T); at += kVectorBytes) {
    const auto bits = LoadLanes(d, x + at);
    const auto magnitude = bits & all(kFormat.magnitude_mask());
    const auto kept = hn::IfThenZeroElse(magnitude < least, hn::Min(magnitude, ceiling));
    StoreLanes(hn::IfThenElse(magnitude > infinity, nan, (bits ^ magnitude) | kept), dst + at);
  }
}

template <class Format, class Op>
void PairsLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  for (size_t at = 0; at < count * sizeof(typename Format::Bits); at += Format::kBytes) {
    const auto low = Format::Load(x + 2 * at);
    const auto high = Format::Load(x + 2 * at + Format::kBytes);
    const hn::DFromV<std::remove_const_t<decltype(low)>> d;
    Format::Store(Op::Apply(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)), dst + at);
  }
}

// Each step needs the last, so every lane does the same.
template <class Format>
uint64_t AccumulateLoop(uint64_t first, const uint8_t* x, size_t count) {
  using Bits = typename Format::Bits;
  const auto repeated = [](uint64_t bits) HWY_ATTR {
    const auto lanes = hn::Set(PerFloat<Bits>(), static_cast<Bits>(bits));
    if constexpr (Format::kType == DType::kFloat16) {
      return FromHalfBits(lanes);
    } else {
      return hn::BitCast(kF32, lanes);
    }
  };
  Floats total = repeated(first);
  for (size_t i = 0; i < count; ++i) {
    total += repeated(LoadElement(Format::kType, x, i));
    if constexpr (Format::kType == DType::kFloat16) total = FromHalfBits(ToHalfBits(total));
  }
  uint8_t results[Format::kBytes];
  Format::Store(total, results);
  return LoadElement(Format::kType, results, 0);
}

// Each shift takes two steps, because Highway leaves a shift by the whole width undefined.
template <class T, BinaryOp kOp>
void ShiftLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t scalar, size_t count) {
  const hn::ScalableTag<T> d;
  const int distance = static_cast<int>(HWY_MIN(static_cast<hwy::MakeUnsigned<T>>(scalar), 8 * sizeof(T)));
  const int last = HWY_MIN(distance, 1);
  for (size_t at = 0; at < count * sizeof(T); at += kVectorBytes) {
    const auto v = LoadLanes(d, x + at);
    if constexpr (kOp == BinaryOp::kShiftLeft) {
      StoreLanes(hn::ShiftLeftSame(hn::ShiftLeftSame(v, distance - last), last), dst + at);
    } else {
      const auto almost = hn::ShiftRightSame(v, distance - last);
      const auto carry = almost & hn::Set(d, kOp == BinaryOp::kShiftRightRounded ? last : 0);
      StoreLanes(hn::ShiftRightSame(almost, last) + carry, dst + at);
    }
  }
}

template <class T>
void FillLoop(uint8_t* dst, const uint8_t* /*x*/, const uint8_t* /*y*/, uint64_t scalar, size_t count) {
  const auto v = hn::Set(hn::ScalableTag<T>(), static_cast<T>(scalar));
  for (size_t at = 0; at < count * sizeof(T); at += kVectorBytes) StoreLanes(v, dst + at);
}

void StreamLoop(uint8_t* dst, const uint8_t* x, size_t bytes) {
#pragma GCC unroll 4
  for (size_t at = 0; at < bytes; at += kVectorBytes)
    hn::Stream(LoadLanes(kU32, x + at), kU32, reinterpret_cast<uint32_t*>(dst + at));
}

template <Comparison kComparison, class V>
HWY_INLINE auto Holds(V x, V y) {
  if constexpr (kComparison == Comparison::kLess) return x < y;
  if constexpr (kComparison == Comparison::kGreater) return x > y;
  if constexpr (kComparison == Comparison::kEqual) return x == y;
  // Highway has <= and >= only for floats.
  if constexpr (hwy::IsFloat<hn::TFromV<V>>()) {
    if constexpr (kComparison == Comparison::kLessEqual) return x <= y;
    if constexpr (kComparison == Comparison::kGreaterEqual) return x >= y;
  } else {
    if constexpr (kComparison == Comparison::kLessEqual) return hn::Not(x > y);
    if constexpr (kComparison == Comparison::kGreaterEqual) return hn::Not(x < y);
  }
  if constexpr (kComparison == Comparison::kNotEqual) return hn::Or(x<y, x> y);
}

// Mask bits move in whole bytes, which may be two vectors' worth.
template <class Format>
constexpr size_t kMaskStep = HWY_MAX(Format::kLanes, 8);

template <class Format, class Test>
HWY_INLINE void CompareAll(uint8_t* bits, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count,
                           Test holds) {
  typename SecondLanes<Format>::Repeated repeated;
  SecondLanes<Format> second(y, scalar, repeated);
  for (size_t i = 0; i < count; i += kMaskStep<Format>) {
    uint64_t word = 0;
    for (size_t lane = 0; lane < kMaskStep<Format>; lane += Format::kLanes, x += Format::kBytes) {
      auto v = Format::Load(x);
      uint64_t part = 0;
      hn::StoreMaskBits(hn::DFromV<decltype(v)>(), holds(v, second.Next()), reinterpret_cast<uint8_t*>(&part));
      word |= part << lane;
    }
    __builtin_memcpy(bits + i / 8, &word, kMaskStep<Format> / 8);
  }
}

template <class Format, Comparison kComparison>
void CompareLoop(uint8_t* bits, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  CompareAll<Format>(bits, x, y, scalar, count, [](auto a, auto b) HWY_ATTR { return Holds<kComparison>(a, b); });
}

// One loop serves all comparisons of a rarer type: each holds for some of the outcomes less, equal and greater.
template <class T>
HWY_NOINLINE void CompareByOutcomes(uint8_t* bits, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count,
                                    Comparison comparison) {
  using enum Comparison;
  using Format = Plain<T>;
  const hn::ScalableTag<T> d;
  const auto for_any_of = [&](Comparison a, Comparison b, Comparison c) HWY_ATTR {
    return hn::FirstN(d, comparison == a || comparison == b || comparison == c ? Format::kLanes : 0);
  };
  const auto less = for_any_of(kLess, kLessEqual, kNotEqual);
  const auto equal = for_any_of(kEqual, kLessEqual, kGreaterEqual);
  const auto greater = for_any_of(kGreater, kGreaterEqual, kNotEqual);
  CompareAll<Format>(bits, x, y, scalar, count, [&](auto a, auto b) HWY_ATTR {
    return hn::Or(hn::Or(hn::And(less, a < b), hn::And(equal, a == b)), hn::And(greater, a > b));
  });
}

template <class T, Comparison kComparison>
void RarerCompareLoop(uint8_t* bits, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  CompareByOutcomes<T>(bits, x, y, scalar, count, kComparison);
}

template <class T>
void SelectLoop(uint8_t* dst, const uint8_t* bits, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  using Format = Plain<T>;
  typename SecondLanes<Format>::Repeated repeated;
  SecondLanes<Format> second(y, scalar, repeated);
  for (size_t i = 0; i < count; i += Format::kLanes) {
    uint64_t word = 0;
    __builtin_memcpy(&word, bits + i / 8, kMaskStep<Format> / 8);
    word >>= Format::kLanes < 8 ? i % 8 : 0;
    const auto mask = hn::LoadMaskBits(hn::ScalableTag<T>(), reinterpret_cast<const uint8_t*>(&word));
    Format::Store(hn::IfThenElse(mask, Format::Load(x + i * sizeof(T)), second.Next()), dst + i * sizeof(T));
  }
}

template <class Format, BinaryOp... kOps>
void AddBinary(Kernels& kernels, DType type) {
  ((kernels.binary[kOps][type] = kBinaryKernel<Format, Binary<kOps>>), ...);
}

template <class Format, Comparison... kComparisons>
void AddComparisons(Kernels& kernels, DType type) {
  ((kernels.compare[kComparisons][type] = {CompareLoop<Format, kComparisons>, kMaskStep<Format>}), ...);
}

template <class T, size_t... kComparisons>
void AddRarerComparisons(Kernels& kernels, DType type, std::index_sequence<kComparisons...> /*all*/) {
  ((kernels.compare[Comparison{kComparisons}][type] = {RarerCompareLoop<T, Comparison{kComparisons}>,
                                                       kMaskStep<Plain<T>>}),
   ...);
}

constexpr std::make_index_sequence<static_cast<size_t>(Comparison::kNotEqual) + 1> kEveryComparison;

// What depends only on the width of an element.
template <class T>
void AddBitKernels(Kernels& kernels, std::initializer_list<DType> types) {
  for (const DType type : types) {
    AddBinary<Plain<T>, BinaryOp::kAnd, BinaryOp::kOr>(kernels, type);
    kernels.unary[UnaryOp::kNot][type] = kUnaryKernel<Plain<T>, Unary<UnaryOp::kNot>>;
    kernels.fill[type] = {FillLoop<T>, Plain<T>::kLanes};
    kernels.select[type] = {SelectLoop<T>, kMaskStep<Plain<T>>};
  }
}

template <class T>
void AddIntegersOfWidth(Kernels& kernels, DType type, DType unsigned_type) {
  using enum BinaryOp;
  using Unsigned = hwy::MakeUnsigned<T>;
  constexpr size_t kLanes = Plain<T>::kLanes;
  AddBinary<Plain<T>, kMax, kMin>(kernels, type);
  AddBinary<Plain<Unsigned>, kMax, kMin>(kernels, unsigned_type);
  for (const DType either : {type, unsigned_type}) {
    AddBinary<Plain<Unsigned>, kAdd, kSub>(kernels, either);
    if constexpr (sizeof(T) == 2 || sizeof(T) == 4) AddBinary<Plain<Unsigned>, kMul>(kernels, either);
  }
  kernels.unary[UnaryOp::kAbs][type] = kUnaryKernel<Plain<T>, Unary<UnaryOp::kAbs>>;
  kernels.unary[UnaryOp::kRelu][type] = kUnaryKernel<Plain<T>, Unary<UnaryOp::kRelu>>;
  kernels.binary[kShiftLeft][type] = {ShiftLoop<Unsigned, kShiftLeft>, kLanes};
  kernels.binary[kShiftRight][type] = {ShiftLoop<T, kShiftRight>, kLanes};
  kernels.binary[kShiftRightRounded][type] = {ShiftLoop<T, kShiftRightRounded>, kLanes};
  kernels.binary[kShiftLeft][unsigned_type] = {ShiftLoop<Unsigned, kShiftLeft>, kLanes};
  kernels.binary[kShiftRight][unsigned_type] = {ShiftLoop<Unsigned, kShiftRight>, kLanes};
  kernels.binary[kShiftRightRounded][unsigned_type] = kernels.binary[kShiftRight][unsigned_type];
  if constexpr (sizeof(T) != 4) AddRarerComparisons<T>(kernels, type, kEveryComparison);
  AddRarerComparisons<Unsigned>(kernels, unsigned_type, kEveryComparison);
  kernels.unary[UnaryOp::kRelu][unsigned_type] = kUnaryKernel<Plain<Unsigned>, Unary<UnaryOp::kRelu>>;
}

template <class Format, BinaryOp kOp>
void AddExtreme(Kernels& kernels) {
  using Lanes = Plain<hwy::MakeSigned<typename Format::Bits>>;
  using Op = Extreme<kOp, FloatFormatOf(Format::kType).infinity()>;
  kernels.binary[kOp][Format::kType] = kBinaryKernel<Lanes, Op>;
  if constexpr (Format::kType != DType::kBfloat16)
    kernels.pairs[kOp][Format::kType] = {PairsLoop<Lanes, Op>, Lanes::kLanes};
}

template <class Format>
void AddFloatKernels(Kernels& kernels) {
  using enum BinaryOp;
  using enum Comparison;
  constexpr DType kType = Format::kType;
  AddBinary<Format, kAdd, kSub, kMul>(kernels, kType);
  AddComparisons<Format, kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual>(kernels, kType);
  AddExtreme<Format, kMax>(kernels);
  AddExtreme<Format, kMin>(kernels);
  using SignedBits = hwy::MakeSigned<typename Format::Bits>;
  kernels.treat[kType] = {TreatLoop<SignedBits, kType>, Plain<SignedBits>::kLanes};
  if constexpr (kType != DType::kBfloat16) {
    AddBinary<Format, kDiv>(kernels, kType);
    kernels.unary[UnaryOp::kAbs][kType] = kUnaryKernel<Format, Unary<UnaryOp::kAbs>>;
    kernels.unary[UnaryOp::kRelu][kType] = kUnaryKernel<Format, Unary<UnaryOp::kRelu>>;
    kernels.pairs[kAdd][kType] = {PairsLoop<Format, Binary<kAdd>>, Format::kLanes};
    kernels.accumulate[kType] = AccumulateLoop<Format>;
  }
}

void AddArithmetic(Kernels& kernels) {
  using enum Comparison;
  using enum DType;
  kernels.stream = StreamLoop;
  AddBitKernels<uint8_t>(kernels, {kInt8, kUint8, kBool, kFloat8E4m3, kFloat8E5m2, kHifloat8, kFloat8E8m0});
  AddBitKernels<uint16_t>(kernels, {kInt16, kUint16, kFloat16, kBfloat16});
  AddBitKernels<uint32_t>(kernels, {kInt32, kUint32, kFloat32, kComplex32});
  AddBitKernels<uint64_t>(kernels, {kInt64, kUint64, kComplex64});
  AddIntegersOfWidth<int8_t>(kernels, kInt8, kUint8);
  AddIntegersOfWidth<int16_t>(kernels, kInt16, kUint16);
  AddIntegersOfWidth<int32_t>(kernels, kInt32, kUint32);
  AddIntegersOfWidth<int64_t>(kernels, kInt64, kUint64);
  AddRarerComparisons<double>(kernels, kFloat64, kEveryComparison);
  AddComparisons<Plain<int32_t>, kLess, kGreater, kEqual, kLessEqual, kGreaterEqual, kNotEqual>(kernels, kInt32);
  AddFloatKernels<HalfLanes>(kernels);
  AddFloatKernels<Bfloat16Lanes>(kernels);
  AddFloatKernels<FloatLanes>(kernels);
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddArithmetic);

void FinishStreams() { hwy::FlushStream(); }

void AddArithmeticKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddArithmetic)(kernels); }

}  // namespace ascsim::num
#endif
