// The vector loops of the element-wise instructions that have arithmetic of their own.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/vector/elementwise_simd.cpp"
#include <hwy/foreach_target.h>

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

Kernel LeakyReluLoop(DType type) { return LoopOnFloats<LeakyReluLanes>(type); }

}  // namespace
}  // namespace ascsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "isa/vector/elementwise.h"

namespace ascsim::isa {

HWY_EXPORT(LeakyReluLoop);

num::Kernel LeakyRelu::SimdLoop(DType type, const num::Rules& /*rules*/) {
  return num::SimdEnabled() ? HWY_DYNAMIC_DISPATCH(LeakyReluLoop)(type) : num::Kernel{};
}

}  // namespace ascsim::isa
#endif
