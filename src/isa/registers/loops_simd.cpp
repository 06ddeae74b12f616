#include "isa/registers/loops.h"

#include <cstring>

#include "ascsim/kernel/vector_registers.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "isa/registers/loops_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::isa::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace lanes = num::HWY_NAMESPACE;
using lanes::kVectorBytes;
using lanes::LoadLanes;
using lanes::StoreLanes;
using reg::kBytes;

template <class T>
void Select(uint8_t* dst, const uint8_t* mask, const uint8_t* first, const uint8_t* second, uint64_t scalar) {
  const hn::ScalableTag<T> d;
  auto other = hn::Set(d, static_cast<T>(scalar));
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kVectorBytes) {
    if (second != nullptr) other = LoadLanes(d, second + at);
    const auto is_on = hn::TestBit(LoadLanes(d, mask + at), hn::Set(d, 1));
    StoreLanes(hn::IfThenElse(is_on, LoadLanes(d, first + at), other), dst + at);
  }
}

template <class T>
void SpreadBits(uint8_t* dst, const uint8_t* mask, const uint8_t* bits) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = kVectorBytes / sizeof(T);
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kVectorBytes) {
    const size_t lane = at / sizeof(T);
    uint64_t word = 0;
    std::memcpy(&word, bits + lane / 8, (kLanes + 7) / 8);
    word >>= lane % 8;
    const auto ones = mask != nullptr ? LoadLanes(d, mask + at) & hn::Set(d, 1) : hn::Set(d, 1);
    StoreLanes(hn::IfThenElseZero(hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&word)), ones), dst + at);
  }
}

template <class T, bool kCounts>
void Fill(uint8_t* dst, uint64_t first) {
  const hn::ScalableTag<T> d;
  auto values = hn::Set(d, static_cast<T>(first));
  if (kCounts) values += hn::Iota(d, 0);
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kVectorBytes) {
    StoreLanes(values, dst + at);
    if (kCounts) values += hn::Set(d, kVectorBytes / sizeof(T));
  }
}

template <class T>
void Repeat(uint8_t* dst, const uint8_t* lane) {
  T value = 0;
  std::memcpy(&value, lane, sizeof(T));
  Fill<T, false>(dst, value);
}

template <class From, class To>
void Resize(uint8_t* dst, const uint8_t* src, uint32_t count) {
  const hn::ScalableTag<std::conditional_t<(sizeof(From) > sizeof(To)), From, To>> wide;
  const hn::Rebind<From, decltype(wide)> from;
  const hn::Rebind<To, decltype(wide)> to;
  constexpr size_t kLanes = hn::MaxLanes(wide);
  static_assert(kResizedAtOnce % kLanes == 0);
  for (; count > 0; count -= kResizedAtOnce) {
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kResizedAtOnce; lane += kLanes) {
      const auto values = LoadLanes(from, src + lane * sizeof(From));
      if constexpr (sizeof(From) > sizeof(To)) {
        StoreLanes(hn::TruncateTo(to, values), dst + lane * sizeof(To));
      } else {
        StoreLanes(hn::PromoteTo(to, values), dst + lane * sizeof(To));
      }
    }
    src += kResizedAtOnce * sizeof(From);
    dst += kResizedAtOnce * sizeof(To);
  }
}

template <DType kType>
void ToFloats(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t /*count*/) {
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kVectorBytes) {
    const lanes::Words words = LoadLanes(lanes::kU32, x + at);
    lanes::FloatLanes::Store(kType == DType::kFloat16
                                 ? lanes::FromHalfBits(hn::TruncateTo(lanes::PerFloat<uint16_t>(), words))
                                 : hn::BitCast(lanes::kF32, hn::ShiftLeft<16>(words)),
                             dst + at);
  }
}

template <DType kType>
void FromFloats(uint8_t* dst, const uint8_t* x, const uint8_t* /*y*/, uint64_t /*scalar*/, size_t /*count*/) {
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += kVectorBytes) {
    const lanes::Floats values = lanes::FloatLanes::Load(x + at);
    if constexpr (kType == DType::kFloat16) {
      StoreLanes(hn::PromoteTo(lanes::kU32, lanes::ToHalfBits(values)), dst + at);
    } else {
      const lanes::Floats rounded = hn::IfThenElse(hn::IsNaN(values), lanes::FloatsOfBits(0x7FFFFFFF),
                                                   lanes::RoundLowBits<Rounding::kNearestEven, 16>(values));
      StoreLanes(hn::ShiftRight<16>(hn::BitCast(lanes::kU32, rounded)), dst + at);
    }
  }
}

template <class T>
std::array<uint32_t, 2> LeastAndGreatest(const uint8_t* indices) {
  const hn::Rebind<T, hn::ScalableTag<uint32_t>> d;
  auto least = hn::Set(lanes::kU32, UINT32_MAX);
  auto greatest = hn::Zero(lanes::kU32);
#pragma GCC unroll 4
  for (size_t at = 0; at < kBytes; at += lanes::kFloatLanes * sizeof(T)) {
    lanes::Words values;
    if constexpr (sizeof(T) == sizeof(uint32_t)) {
      values = LoadLanes(d, indices + at);
    } else {
      values = hn::PromoteTo(lanes::kU32, LoadLanes(d, indices + at));
    }
    least = hn::Min(least, values);
    greatest = hn::Max(greatest, values);
  }
  return {hn::GetLane(hn::MinOfLanes(lanes::kU32, least)), hn::GetLane(hn::MaxOfLanes(lanes::kU32, greatest))};
}

// The processors' own gathers are no faster, and have no form for 16 bits.
template <class T>
void Gather(uint8_t* dst, const uint8_t* elements, const uint8_t* indices) {
#pragma GCC unroll 16
  for (size_t at = 0; at < kBytes; at += sizeof(T)) {
    T index = 0;
    std::memcpy(&index, indices + at, sizeof(T));
    std::memcpy(dst + at, elements + size_t{index} * sizeof(T), sizeof(T));
  }
}

template <class Format>
HWY_INLINE lanes::Floats RoundedSums(lanes::Floats x, lanes::Floats y) {
  return Format::kType == DType::kFloat16 ? lanes::FromHalfBits(lanes::ToHalfBits<false>(x + y)) : x + y;
}

template <class Format>
HWY_INLINE lanes::Floats SumsOfPairs(lanes::Floats low, lanes::Floats high) {
  return RoundedSums<Format>(hn::ConcatEven(lanes::kF32, high, low), hn::ConcatOdd(lanes::kF32, high, low));
}

// One vector of the tree's nodes, each of which stands for as many leaves as there are vectors.
template <class Format, size_t kVectors>
HWY_INLINE lanes::Floats NodesOf(const uint8_t* x) {
  if constexpr (kVectors == 1) {
    return Format::Load(x);
  } else {
    return SumsOfPairs<Format>(NodesOf<Format, kVectors / 2>(x),
                               NodesOf<Format, kVectors / 2>(x + kVectors / 2 * Format::kBytes));
  }
}

template <class Format>
void Sum(uint8_t* dst, const uint8_t* x) {
  lanes::Floats nodes = NodesOf<Format, kBytes / Format::kBytes>(x);
  // Within a block of 16 bytes, shuffles take far less time.
  nodes = RoundedSums<Format>(nodes, hn::Shuffle2301(nodes));
  nodes = RoundedSums<Format>(nodes, hn::Shuffle1032(nodes));
  if (Format::kLanes >= 8) nodes = RoundedSums<Format>(nodes, hn::SwapAdjacentBlocks(nodes));
  if (Format::kLanes == 16) nodes = RoundedSums<Format>(nodes, hn::ConcatUpperUpper(lanes::kF32, nodes, nodes));
  Fill<uint32_t, false>(dst, 0);
  Format::Store(hn::IfThenElseZero(hn::FirstN(lanes::kF32, 1), nodes), dst);
}

template <class T>
constexpr LaneLoops LoopsFor(std::array<ResizeLoop, 4> resize) {
  LaneLoops loops = {Select<T>, SpreadBits<T>, Fill<T, false>, Repeat<T>, Fill<T, true>, resize};
  if constexpr (sizeof(T) == 2 || sizeof(T) == 4) {
    loops.least_and_greatest = LeastAndGreatest<T>;
    loops.gather = Gather<T>;
    loops.sum = Sum<std::conditional_t<sizeof(T) == 2, lanes::HalfLanes, lanes::FloatLanes>>;
  }
  return loops;
}

const RegisterLoops* LoopsOfTarget() {
  using enum DType;
  static constexpr RegisterLoops kLoops = {
      {
          LoopsFor<uint8_t>({nullptr, Resize<uint8_t, uint16_t>, Resize<uint8_t, uint32_t>, nullptr}),
          LoopsFor<uint16_t>({Resize<uint16_t, uint8_t>, nullptr, Resize<uint16_t, uint32_t>, nullptr}),
          LoopsFor<uint32_t>(
              {Resize<uint32_t, uint8_t>, Resize<uint32_t, uint16_t>, nullptr, Resize<uint32_t, uint64_t>}),
          LoopsFor<uint64_t>({nullptr, nullptr, Resize<uint64_t, uint32_t>, nullptr}),
      },
      {{{kFloat16, ToFloats<kFloat16>, FromFloats<kFloat16>},
        {kBfloat16, ToFloats<kBfloat16>, FromFloats<kBfloat16>}}}};
  return &kLoops;
}

}  // namespace
}  // namespace ascsim::isa::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::isa {

HWY_EXPORT(LoopsOfTarget);

const RegisterLoops& RegisterLoops::Active() {
  num::ActiveKernels();  // It chooses the target.
  return *HWY_DYNAMIC_DISPATCH(LoopsOfTarget)();
}

decltype(num::Kernel::run) RegisterLoops::CastInLanes(num::Kernel dense) const {
  const auto& convert = num::ActiveKernels().convert;
  for (const auto& [type, to_float, from_float] : short_floats) {
    if (dense.run == convert[type][DType::kFloat32][Rounding::kNone].run) return to_float;
    if (dense.run == convert[DType::kFloat32][type][Rounding::kNearestEven].run) return from_float;
  }
  return nullptr;
}

}  // namespace ascsim::isa
#endif
