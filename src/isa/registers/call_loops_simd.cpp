#include "isa/registers/call_loops.h"

#include <algorithm>
#include <cstring>

#include "ascsim/kernel/vector_registers.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/registers/call_loops_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace lanes = num::HWY_NAMESPACE;
using lanes::kU32;
using lanes::kVectorBytes;
using lanes::LoadLanes;
using lanes::StoreLanes;
using num::BinaryOp;
using reg::kBytes;

// Calls visit(offset, x, y) for each vector of two operands of 32 bits.
template <class D, class Visit>
HWY_INLINE void ForEachPair(D d, const uint8_t* x, const uint8_t* y, uint64_t scalar, Visit visit) {
  if (y == nullptr) {
    const auto second = hn::BitCast(d, hn::Set(kU32, static_cast<uint32_t>(scalar)));
#pragma GCC unroll 8
    for (size_t at = 0; at < kBytes; at += kVectorBytes) visit(at, LoadLanes(d, x + at), second);
    return;
  }
#pragma GCC unroll 8
  for (size_t at = 0; at < kBytes; at += kVectorBytes) visit(at, LoadLanes(d, x + at), LoadLanes(d, y + at));
}

template <BinaryOp kOp>
HWY_INLINE lanes::Words ResultOf(lanes::Floats x, lanes::Floats y) {
  return hn::BitCast(kU32, lanes::CanonicalNan(kOp == BinaryOp::kAdd ? x + y : kOp == BinaryOp::kSub ? x - y : x * y));
}

template <BinaryOp kOp>
void OnAllLanes(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, size_t /*count*/) {
  ForEachPair(lanes::kF32, x, y, scalar, [dst](size_t at, lanes::Floats a, lanes::Floats b) HWY_ATTR {
    StoreLanes(ResultOf<kOp>(a, b), dst + at);
  });
}

template <BinaryOp kOp>
void UnderMask(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, const uint8_t* mask) {
  ForEachPair(lanes::kF32, x, y, scalar, [dst, mask](size_t at, lanes::Floats a, lanes::Floats b) HWY_ATTR {
    const auto is_on = hn::TestBit(LoadLanes(kU32, mask + at), hn::Set(kU32, 1));
    StoreLanes(hn::IfThenElseZero(is_on, ResultOf<kOp>(a, b)), dst + at);
  });
}

template <BinaryOp kOp>
constexpr CallLoops::Arithmetic kArithmetic = {kOp, OnAllLanes<kOp>, UnderMask<kOp>};

template <Comparison kComparison, class V>
HWY_INLINE auto Satisfies(V x, V y) {
  if constexpr (kComparison == Comparison::kEqual) {
    return x == y;
  } else if constexpr (kComparison == Comparison::kLess) {
    return x < y;
  } else if constexpr (kComparison == Comparison::kGreater) {
    return y < x;
  } else {
    return hn::Or(x == y, kComparison == Comparison::kLessEqual ? x < y : y < x);
  }
}

template <class T, Comparison kComparison>
void CompareIntoMask(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t scalar, const uint8_t* mask) {
  const hn::ScalableTag<T> d;
  ForEachPair(d, x, y, scalar, [dst, mask](size_t at, hn::Vec<decltype(d)> a, hn::Vec<decltype(d)> b) HWY_ATTR {
    const lanes::Words ones = mask != nullptr ? LoadLanes(kU32, mask + at) & hn::Set(kU32, 1) : hn::Set(kU32, 1);
    StoreLanes(hn::IfThenElseZero(hn::RebindMask(kU32, Satisfies<kComparison>(a, b)), ones), dst + at);
  });
}

template <class T>
constexpr CallLoops::Comparisons ComparisonsOf() {
  using enum Comparison;
  CallLoops::Comparisons loops{};
  loops[kEqual] = CompareIntoMask<T, kEqual>;
  loops[kLess] = CompareIntoMask<T, kLess>;
  loops[kGreater] = CompareIntoMask<T, kGreater>;
  loops[kLessEqual] = CompareIntoMask<T, kLessEqual>;
  loops[kGreaterEqual] = CompareIntoMask<T, kGreaterEqual>;
  return loops;
}

void CopyRegister(uint8_t* dst, const uint8_t* src, uint32_t /*lanes*/) {
#pragma GCC unroll 8
  for (size_t at = 0; at < kBytes; at += kVectorBytes) StoreLanes(LoadLanes(kU32, src + at), dst + at);
}

template <class T>
void RepeatElement(uint8_t* dst, const uint8_t* src, uint32_t /*lanes*/) {
  T element = 0;
  std::memcpy(&element, src, sizeof(T));
#pragma GCC unroll 8
  for (size_t at = 0; at < kBytes; at += kVectorBytes) StoreLanes(hn::Set(hn::ScalableTag<T>(), element), dst + at);
}

void RepeatBlock(uint8_t* dst, const uint8_t* src, uint32_t /*lanes*/) {
  for (size_t at = 0; at < kBytes; at += kBlockBytes) std::memcpy(dst + at, src, kBlockBytes);
}

// The lesser of a vector's first and last index is its least one in all patterns that run one way.
bool GatherNear(uint8_t* dst, const uint8_t* elements, const uint8_t* indices, size_t bytes) {
  constexpr size_t kVectors = kBytes / kVectorBytes;
  uint32_t starts[kVectors];
  lanes::Words offsets[kVectors];
  lanes::Words all = hn::Zero(kU32);
#pragma GCC unroll 8
  for (size_t i = 0; i < kVectors; ++i) {
    uint32_t first = 0;
    uint32_t last = 0;
    std::memcpy(&first, indices + i * kVectorBytes, sizeof(first));
    std::memcpy(&last, indices + (i + 1) * kVectorBytes - sizeof(last), sizeof(last));
    starts[i] = std::min(first, last);
    if (size_t{starts[i]} * sizeof(uint32_t) + kVectorBytes > bytes) return false;
    offsets[i] = LoadLanes(kU32, indices + i * kVectorBytes) - hn::Set(kU32, starts[i]);
    all = all | offsets[i];
  }
  if (!hn::AllTrue(kU32, all < hn::Set(kU32, lanes::kFloatLanes))) return false;
#pragma GCC unroll 8
  for (size_t i = 0; i < kVectors; ++i) {
    const lanes::Words near = LoadLanes(kU32, elements + size_t{starts[i]} * sizeof(uint32_t));
    StoreLanes(hn::TableLookupLanes(near, hn::IndicesFromVec(kU32, offsets[i])), dst + i * kVectorBytes);
  }
  return true;
}

const CallLoops* CallLoopsOfTarget() {
  static constexpr CallLoops kLoops = {
      {kArithmetic<BinaryOp::kAdd>, kArithmetic<BinaryOp::kSub>, kArithmetic<BinaryOp::kMul>},
      ComparisonsOf<float>(),
      ComparisonsOf<int32_t>(),
      CopyRegister,
      {RepeatElement<uint8_t>, RepeatElement<uint16_t>, RepeatElement<uint32_t>, RepeatElement<uint64_t>},
      RepeatBlock,
      GatherNear};
  return &kLoops;
}

}  // namespace
}  // namespace ascsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa {

HWY_EXPORT(CallLoopsOfTarget);

const CallLoops& CallLoops::Active() {
  num::ActiveKernels();  // It chooses the target.
  return *HWY_DYNAMIC_DISPATCH(CallLoopsOfTarget)();
}

const CallLoops::Arithmetic* CallLoops::InPlaceOf(num::Kernel dense) const {
  const auto same = std::ranges::find_if(float_arithmetic, [&](const Arithmetic& own) {
    return dense.run == num::ActiveKernels().binary[own.op][DType::kFloat32].run;
  });
  return same != float_arithmetic.end() ? &*same : nullptr;
}

}  // namespace ascsim::isa
#endif
