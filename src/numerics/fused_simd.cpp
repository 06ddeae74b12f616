// Vector loops for multiply-adds that round once.
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/fused_simd.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats FusedFloats(Floats x, Floats y, Floats z) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || (HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128)
  return hn::MulAdd(x, y, z);
#else
  // Here Highway's MulAdd rounds twice. In double, the product is exact.
  constexpr hn::Half<hn::ScalableTag<float>> kHalf;
  const auto lower = [=](Floats v) HWY_ATTR { return hn::PromoteTo(kF64, hn::LowerHalf(kHalf, v)); };
  const auto upper = [=](Floats v) HWY_ATTR { return hn::PromoteTo(kF64, hn::UpperHalf(kHalf, v)); };
  return hn::Combine(kF32, NearestFloats(SumRoundedToOdd(upper(x) * upper(y), upper(z))),
                     NearestFloats(SumRoundedToOdd(lower(x) * lower(y), lower(z))));
#endif
}

template <class Format, class V>
HWY_INLINE V Fused(V x, V y, V z) {
  if constexpr (!hwy::IsFloat<hn::TFromV<V>>()) {
    return x * y + z;
  } else if constexpr (Format::kType != DType::kFloat16) {
    return FusedFloats(x, y, z);
  } else {
    return SumRoundedToOdd(x * y, z);  // The product is exact.
  }
}

template <class Format>
HWY_INLINE void FusedStep(uint8_t* dst, const uint8_t* x, const uint8_t* y, const uint8_t* z) {
  Format::Store(Fused<Format>(Format::Load(x), Format::Load(y), Format::Load(z)), dst);
}

template <class Format>
void MultiplyAddLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t address_of_z, size_t count) {
  const auto* z = reinterpret_cast<const uint8_t*>(address_of_z);
  const size_t bytes = count * sizeof(typename Format::Bits);
  size_t at = 0;
  for (; at + Format::kBytes <= bytes; at += Format::kBytes) FusedStep<Format>(dst + at, x + at, y + at, z + at);
  if (at == bytes) return;
  uint8_t last[3][Format::kBytes] = {};
  std::memcpy(last[0], x + at, bytes - at);
  std::memcpy(last[1], y + at, bytes - at);
  std::memcpy(last[2], z + at, bytes - at);
  FusedStep<Format>(last[0], last[0], last[1], last[2]);
  std::memcpy(dst + at, last[0], bytes - at);
}

template <class Format>
void ScaleAddLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t count) {
  typename SecondLanes<Format>::Repeated repeated;
  const auto factor = SecondLanes<Format>(nullptr, scalar, repeated).Next();
  for (size_t at = 0; at < count * sizeof(typename Format::Bits); at += Format::kBytes)
    Format::Store(Fused<Format>(Format::Load(x + at), factor, Format::Load(y + at)), dst + at);
}

template <class Format>
void AddFusedFor(Kernels& kernels, DType type) {
  kernels.multiply_add[type] = {MultiplyAddLoop<Format>, 1};
  kernels.scale_add[type] = {ScaleAddLoop<Format>, Format::kLanes};
}

void AddFused(Kernels& kernels) {
  AddFusedFor<HalfLanes>(kernels, DType::kFloat16);
  AddFusedFor<Plain<uint32_t>>(kernels, DType::kInt32);
  AddFusedFor<Plain<uint32_t>>(kernels, DType::kUint32);
  AddFusedFor<FloatLanes>(kernels, DType::kFloat32);
  AddFusedFor<Bfloat16Lanes>(kernels, DType::kBfloat16);
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(AddFused);

void AddFusedKernels(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(AddFused)(kernels); }

}  // namespace ascsim::num
#endif
