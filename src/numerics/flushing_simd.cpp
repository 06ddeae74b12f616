// Vector loops for the operations that flush subnormals.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/flushing_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/elements.h"
#include "numerics/flushing.h"
#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

// On the bits of floats.
template <DType kType>
struct FlushBits {
  template <class V>
  static HWY_INLINE V Apply(V bits) {
    const hn::DFromV<V> d;
    const auto is_tiny = (bits & hn::Set(d, FloatFormatOf(kType).infinity())) == hn::Zero(d);
    return hn::IfThenElse(is_tiny, bits & hn::Set(d, FloatFormatOf(kType).sign()), bits);
  }
};

// A lane format that flushes what it loads, and what it has rounded.
template <class Format>
struct FlushedLanes : Format {
  using Raw = Plain<typename Format::Bits, PerFloat<typename Format::Bits>>;
  using Flush = FlushBits<Format::kType>;

  static HWY_INLINE Floats Widen(hn::Vec<PerFloat<typename Format::Bits>> bits) {
    if constexpr (Format::kType == DType::kFloat16) {
      return FromHalfBits(bits);
    } else {
      return hn::BitCast(kF32, bits);
    }
  }
  static HWY_INLINE auto Narrow(Floats v) {
    if constexpr (Format::kType == DType::kFloat16) {
      return ToHalfBits(v);
    } else {
      return hn::BitCast(kU32, CanonicalNan(v));
    }
  }

  static HWY_INLINE Floats Load(const uint8_t* from) { return Widen(Flush::Apply(Raw::Load(from))); }
  static HWY_INLINE void Store(Floats v, uint8_t* to) { StoreLanes(Flush::Apply(Narrow(v)), to); }
};

struct RootLanes {
  static HWY_INLINE Floats Apply(Floats x) { return hn::Sqrt(x); }
};

struct QuotientLanes {
  static HWY_INLINE Floats Apply(Floats x) { return Divide(hn::Set(kF32, 1), x); }
  static HWY_INLINE Floats Apply(Floats x, Floats y) { return Divide(x, y); }
};

// It flushes by itself, since a negative subnormal gives its root, -0.
template <class Lanes>
struct RsqrtLanes {
  static HWY_INLINE Floats Apply(Floats x) {
    const Floats root = Lanes::Widen(Lanes::Narrow(hn::Sqrt(Lanes::Widen(Lanes::Flush::Apply(Lanes::Narrow(x))))));
    return hn::IfThenElse(x < hn::Zero(kF32), root, QuotientLanes::Apply(root));
  }
};

// It looks only at the floats of one register, whose call would have to wait for a second pass.
HWY_INLINE bool HasOnlyNormalExps(const uint8_t* x, size_t count) {
  constexpr size_t kCount = 64;
  if (count != kCount) return false;
  auto may_vanish = hn::FirstN(kF32, 0);
#pragma GCC unroll 8
  for (size_t at = 0; at < kCount * sizeof(float); at += kVectorBytes)
    may_vanish = hn::Or(may_vanish, LoadLanes(kF32, x + at) < hn::Set(kF32, -87));
  return hn::AllFalse(kF32, may_vanish);
}

// The Exp of a subnormal is 1 anyway, and no logarithm is subnormal.
template <class Lanes>
void FlushedExpLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  const auto exp = ActiveKernels().unary[UnaryOp::kExp][Lanes::kType].run;
  if (Lanes::kType == DType::kFloat32 && HasOnlyNormalExps(x, count)) return exp(dst, x, nullptr, 0, count);
  exp(dst, x, nullptr, 0, count);
  UnaryLoop<typename Lanes::Raw, typename Lanes::Flush>(dst, dst, nullptr, 0, count);
}

template <class Lanes, FlushingOp kOp>
void FlushedLogLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t count) {
  const Kernels& kernels = ActiveKernels();
  UnaryLoop<typename Lanes::Raw, typename Lanes::Flush>(dst, x, nullptr, 0, count);
  kernels.unary[UnaryOp::kLn][Lanes::kType].run(dst, dst, nullptr, 0, count);
  if constexpr (kOp != FlushingOp::kLn) {
    constexpr auto kFactor = __builtin_bit_cast(uint32_t, static_cast<float>(FactorOfLogarithm(kOp)));
    kernels.binary[BinaryOp::kMul][DType::kFloat32].run(dst, dst, nullptr, kFactor, count);
  }
}

// A profile's table leaves an operation without its usual loop, and so without these. So do its NaN and its flushing.
template <class Format>
Kernel FlushingLoopFor(FlushingOp op, const Rules& rules) {
  using enum FlushingOp;
  using Lanes = FlushedLanes<Format>;
  constexpr DType kType = Format::kType;
  const Kernels& usual = ActiveKernels();
  const auto needing = [&](UnaryOp step, Kernel loop) {
    const Kernel own = KernelFor(step, kType, rules);
    return own.run != nullptr && own.run == usual.unary[step][kType].run
               ? Kernel{loop.run, HWY_MAX(own.step, kFloatLanes)}
               : Kernel{};
  };
  if (KernelFor(BinaryOp::kDiv, kType, rules).run != usual.binary[BinaryOp::kDiv][kType].run) return {};
  constexpr bool kIsFloat = kType == DType::kFloat32;
  switch (op) {
    case kExp: return needing(UnaryOp::kExp, {FlushedExpLoop<Lanes>});
    case kLn: return needing(UnaryOp::kLn, {FlushedLogLoop<Lanes, kLn>});
    case kLog2: return kIsFloat ? needing(UnaryOp::kLn, {FlushedLogLoop<Lanes, kLog2>}) : Kernel{};
    case kLog10: return kIsFloat ? needing(UnaryOp::kLn, {FlushedLogLoop<Lanes, kLog10>}) : Kernel{};
    case kSqrt: return needing(UnaryOp::kSqrt, kUnaryKernel<Lanes, RootLanes>);
    case kRsqrt:
      return Saturates(kType, rules) ? Kernel{} : needing(UnaryOp::kSqrt, kUnaryKernel<Format, RsqrtLanes<Lanes>>);
    case kReciprocal: return kUnaryKernel<Lanes, QuotientLanes>;
    default: return kBinaryKernel<Lanes, QuotientLanes>;
  }
}

Kernel FlushingLoop(FlushingOp op, DType type, const Rules& rules) {
  if (type == DType::kFloat16) return FlushingLoopFor<HalfLanes>(op, rules);
  return type == DType::kFloat32 ? FlushingLoopFor<FloatLanes>(op, rules) : Kernel{};
}

void AddFlushing(Kernels& kernels) { kernels.flushing_exp = {FlushedExpLoop<FlushedLanes<FloatLanes>>, kFloatLanes}; }

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddFlushing);
HWY_EXPORT(FlushingLoop);

void AddFlushingKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddFlushing)(kernels); }

Kernel KernelFor(FlushingOp op, DType type, const Rules& rules) {
  return SimdEnabled() ? HWY_DYNAMIC_DISPATCH(FlushingLoop)(op, type, rules) : Kernel{};
}

}  // namespace ascsim::num
#endif
