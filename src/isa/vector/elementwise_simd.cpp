// The vector loops of the element-wise instructions that have arithmetic of their own.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/elementwise_simd.cpp"
#include <hwy/foreach_target.h>

#include "ascsim/kernel/opcode.h"
#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::HWY_NAMESPACE {
namespace {

using namespace num::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace): this target's lanes.
using num::Kernel;

// For an operation of two operands that computes in float.
template <class Op>
Kernel LoopOnFloats(DType type) {
  if (type == DType::kFloat16) return kBinaryKernel<HalfLanes, Op>;
  return type == DType::kFloat32 ? kBinaryKernel<FloatLanes, Op> : Kernel{};
}

struct LeakyReluLanes {
  static HWY_INLINE Floats Apply(Floats x, Floats slope) {
    return hn::IfThenElse(hn::RebindMask(kF32, hn::BitCast(kI32, x) < hn::Zero(kI32)), x * slope, x);
  }
};

struct NegLanes {
  static HWY_INLINE Floats Apply(Floats x, Floats /*y*/) { return x ^ FloatsOfBits(0x80000000); }
};

struct AbsSubLanes {
  static HWY_INLINE Floats Apply(Floats x, Floats y) { return hn::Abs(x - y); }
};

struct XorLanes {
  template <class V>
  static HWY_INLINE V Apply(V x, V y) {
    return x ^ y;
  }
};

// From the products of the 16-bit halves. Each negative factor then takes the other off.
template <bool kSigned>
struct MulHighLanes {
  static HWY_INLINE Words Apply(Words x, Words y) {
    const Words low = hn::Set(kU32, 0xFFFF);
    const Words inner = hn::ShiftRight<16>(x) * (y & low) + hn::ShiftRight<16>((x & low) * (y & low));
    const Words outer = (x & low) * hn::ShiftRight<16>(y) + (inner & low);
    const Words high =
        hn::ShiftRight<16>(x) * hn::ShiftRight<16>(y) + hn::ShiftRight<16>(inner) + hn::ShiftRight<16>(outer);
    if (!kSigned) return high;
    const Words x_sign = hn::BitCast(kU32, hn::BroadcastSignBit(hn::BitCast(kI32, x)));
    const Words y_sign = hn::BitCast(kU32, hn::BroadcastSignBit(hn::BitCast(kI32, y)));
    return high - (x_sign & y) - (y_sign & x);
  }
};

// Each shift takes two steps, because Highway leaves a shift by the whole width undefined.
template <bool kLeft, bool kSigned>
struct ShiftByLanes {
  static HWY_INLINE Words Apply(Words x, Words y) {
    const Words negative = hn::BitCast(kU32, hn::BroadcastSignBit(hn::BitCast(kI32, y)));
    const Words distance = hn::Min((y ^ negative) - negative, hn::Set(kU32, 32));
    const Words first = hn::ShiftRight<1>(distance);
    const Words fill = kSigned ? hn::BitCast(kU32, hn::BroadcastSignBit(hn::BitCast(kI32, x))) : hn::Zero(kU32);
    const Words left = (x << first) << (distance - first);
    const Words right = (((x ^ fill) >> first) >> (distance - first)) ^ fill;
    return hn::IfThenElse(negative == hn::Zero(kU32), kLeft ? left : right, kLeft ? right : left);
  }
};

template <bool kLeft, DType kType>
void FreeShiftLoop(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t scalar, size_t count) {
  const int distance = static_cast<int16_t>(scalar);
  const auto op = kLeft == (distance >= 0) ? num::BinaryOp::kShiftLeft : num::BinaryOp::kShiftRight;
  num::ActiveKernels().binary[op][kType].run(dst, x, nullptr, HWY_MIN(distance < 0 ? -distance : distance, 64), count);
}

template <bool kLeft, DType... kTypes>
Kernel FreeShiftLoopOf(DType type) {
  Kernel kernel = num::ActiveKernels().binary[num::BinaryOp::kShiftLeft][type];
  ((kernel.run = type == kTypes ? FreeShiftLoop<kLeft, kTypes> : kernel.run), ...);
  return kernel;
}

template <bool kLeft>
Kernel ShiftLoopOf(bool by_scalar, DType type) {
  using enum DType;
  if (by_scalar) return FreeShiftLoopOf<kLeft, kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kInt64, kUint64>(type);
  if (type == kInt32) return kBinaryKernel<Plain<uint32_t>, ShiftByLanes<kLeft, true>>;
  if (type == kUint32) return kBinaryKernel<Plain<uint32_t>, ShiftByLanes<kLeft, false>>;
  return num::ActiveKernels().wrapping[kLeft ? num::IntegerOp::kShiftLeft : num::IntegerOp::kShiftRight][type];
}

Kernel LoopOf(Opcode opcode, DType type) {
  using enum DType;
  switch (opcode) {
    case Opcode::kLeakyRelu: return LoopOnFloats<LeakyReluLanes>(type);
    case Opcode::kAbsSub: return LoopOnFloats<AbsSubLanes>(type);
    case Opcode::kNeg: return LoopOnFloats<NegLanes>(type);
    case Opcode::kMulHigh:
      return type == kInt32    ? kBinaryKernel<Plain<uint32_t>, MulHighLanes<true>>
             : type == kUint32 ? kBinaryKernel<Plain<uint32_t>, MulHighLanes<false>>
                               : Kernel{};
    case Opcode::kXor:
      return BitWidth(type) == 8    ? kBinaryKernel<Plain<uint8_t>, XorLanes>
             : BitWidth(type) == 16 ? kBinaryKernel<Plain<uint16_t>, XorLanes>
             : BitWidth(type) == 32 ? kBinaryKernel<Plain<uint32_t>, XorLanes>
             : BitWidth(type) == 64 ? kBinaryKernel<Plain<uint64_t>, XorLanes>
                                    : Kernel{};
    case Opcode::kShiftLeft:
    case Opcode::kShiftLeftBy: return ShiftLoopOf<true>(opcode == Opcode::kShiftLeft, type);
    default: return ShiftLoopOf<false>(opcode == Opcode::kShiftRight, type);
  }
}

}  // namespace
}  // namespace ascsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "isa/vector/elementwise.h"

namespace ascsim::isa {

HWY_EXPORT(LoopOf);

namespace {

num::Kernel LoopOnThisTarget(Opcode opcode, DType type) {
  return num::SimdEnabled() ? HWY_DYNAMIC_DISPATCH(LoopOf)(opcode, type) : num::Kernel{};
}

}  // namespace

num::Kernel LeakyRelu::SimdLoop(DType type, const num::Rules& /*rules*/) {
  return LoopOnThisTarget(kHeading.opcode, type);
}

num::Kernel Neg::SimdLoop(DType type, const num::Rules& rules) {
  return IsFloat(type) ? LoopOnThisTarget(kHeading.opcode, type) : num::KernelFor(num::IntegerOp::kNeg, type, rules);
}

num::Kernel AbsSub::SimdLoop(DType type, const num::Rules& rules) {
  return IsFloat(type) ? LoopOnThisTarget(kHeading.opcode, type) : num::KernelFor(num::IntegerOp::kAbsSub, type, rules);
}

num::Kernel Xor::SimdLoop(DType type, const num::Rules& /*rules*/) { return LoopOnThisTarget(kHeading.opcode, type); }

num::Kernel MulHigh::SimdLoop(DType type, const num::Rules& /*rules*/) {
  return LoopOnThisTarget(kHeading.opcode, type);
}

template <bool kLeft, bool kScalar>
num::Kernel FreeShift<kLeft, kScalar>::SimdLoop(DType type, const num::Rules& /*rules*/) {
  using enum Opcode;
  return LoopOnThisTarget(kScalar ? (kLeft ? kShiftLeft : kShiftRight) : (kLeft ? kShiftLeftBy : kShiftRightBy), type);
}

template num::Kernel FreeShift<true, true>::SimdLoop(DType, const num::Rules&);
template num::Kernel FreeShift<true, false>::SimdLoop(DType, const num::Rules&);
template num::Kernel FreeShift<false, true>::SimdLoop(DType, const num::Rules&);
template num::Kernel FreeShift<false, false>::SimdLoop(DType, const num::Rules&);

}  // namespace ascsim::isa
#endif
