#include "numerics/repeat_reduction.h"

#include <bit>
#include <cstring>

#include "ascsim/kernel/instruction.h"
#include "base/align.h"
#include "numerics/elements.h"
#include "numerics/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/repeat_reduction_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::num::HWY_NAMESPACE {
namespace {

// A node of a sum. Its lanes are floats that the format holds exactly.
template <class Format>
struct Sums {
  using Bits = typename Format::Bits;

  HWY_INLINE Floats Load(const uint8_t* from) const { return Format::Load(from); }
  HWY_INLINE void Store(Floats v, uint8_t* to) const { Format::Store(v, to); }
  HWY_INLINE Floats Neutral() const { return hn::Zero(kF32); }
  HWY_INLINE static Floats Join(Floats x, Floats y) {
    if constexpr (sizeof(Bits) == 2) return FromHalfBits(ToHalfBits<false>(x + y));
    return x + y;
  }
};

// A node of a maximum or a minimum. Its lanes are integers, of which the extreme's is the greatest, and a NaN's
// greater.
template <class Format>
struct Ranks {
  using Bits = typename Format::Bits;
  static constexpr int kShift = 32 - 8 * sizeof(Bits);
  static constexpr auto kInfinity = static_cast<int32_t>(FloatFormatOf(Format::kType).infinity() << kShift);

  HWY_INLINE Ints Load(const uint8_t* from) const {
    Ints bits;
    if constexpr (kShift == 0) {
      bits = LoadLanes(kI32, from);
    } else {
      bits = hn::ShiftLeft<kShift>(hn::PromoteTo(kI32, LoadLanes(PerFloat<int16_t>(), from)));
    }
    const Ints magnitude = bits & hn::Set(kI32, INT32_MAX);
    return hn::IfThenElse(magnitude > hn::Set(kI32, kInfinity), hn::Set(kI32, INT32_MAX),
                          magnitude ^ hn::BroadcastSignBit(bits) ^ hn::Set(kI32, flip));
  }
  HWY_INLINE void Store(Ints rank, uint8_t* to) const {
    const Ints ordered = rank ^ hn::Set(kI32, flip);
    const Ints bits = hn::IfThenElse(rank == hn::Set(kI32, INT32_MAX), rank,
                                     ordered ^ (hn::BroadcastSignBit(ordered) & hn::Set(kI32, INT32_MAX)));
    if constexpr (kShift == 0) {
      StoreLanes(bits, to);
    } else {
      StoreLanes(hn::DemoteTo(PerFloat<int16_t>(), hn::ShiftRight<kShift>(bits)), to);
    }
  }
  HWY_INLINE Ints Neutral() const { return hn::Set(kI32, ~kInfinity); }
  HWY_INLINE static Ints Join(Ints x, Ints y) { return hn::Max(x, y); }

  int32_t flip;  // -1 for a minimum.
};

template <class Node>
constexpr size_t kWidth = kRepeatBytes / sizeof(typename Node::Bits);

template <class Node, class V>
HWY_INLINE V Pairs(V low, V high) {
  const hn::DFromV<V> d;
  return Node::Join(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
}

// The lanes of one vector of a repeat, from this one on.
template <bool kMasked, class Node>
HWY_INLINE auto Leaves(const Node& node, const uint8_t* x, size_t lane, const std::array<uint64_t, 2>& mask) {
  const auto v = node.Load(x + lane * sizeof(typename Node::Bits));
  if constexpr (!kMasked) return v;
  const uint64_t bits = mask[lane / 64] >> lane % 64;
  const hn::DFromV<std::remove_const_t<decltype(v)>> d;
  return hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits)), v, node.Neutral());
}

// Each lane is the tree over kLeaves neighbours, from this lane of the repeat on. Lanes past its end are of no use.
template <size_t kLeaves, bool kMasked, class Node>
HWY_INLINE auto Tree(const Node& node, const uint8_t* x, size_t lane, const std::array<uint64_t, 2>& mask) {
  if constexpr (kLeaves == 1) {
    return Leaves<kMasked>(node, x, lane, mask);
  } else if constexpr (kLeaves * kFloatLanes > kWidth<Node>) {
    const auto all = Tree<kLeaves / 2, kMasked>(node, x, lane, mask);
    return Pairs<Node>(all, all);
  } else {
    return Pairs<Node>(Tree<kLeaves / 2, kMasked>(node, x, lane, mask),
                       Tree<kLeaves / 2, kMasked>(node, x, lane + kLeaves / 2 * kFloatLanes, mask));
  }
}

template <class Node, class V>
HWY_INLINE void StoreFirst(const Node& node, V v, uint8_t* to) {
  uint8_t lanes[kVectorBytes];
  node.Store(v, lanes);
  std::memcpy(to, lanes, sizeof(typename Node::Bits));
}

template <class Node>
Node NodeOf(BinaryOp op) {
  if constexpr (std::is_empty_v<Node>) {
    return {};
  } else {
    return {op == BinaryOp::kMin ? -1 : 0};
  }
}

template <class Node>
void ReduceBlocks(const RepeatReduction& given, uint8_t* dst, const uint8_t* x, uint8_t* /*overall*/,
                  uint8_t* /*index*/) {
  constexpr size_t kSize = sizeof(typename Node::Bits);
  constexpr size_t kLeaves = kBlockBytes / kSize;
  const RepeatReduction reduction = given;  // A copy, which no store can alias.
  const Node node = NodeOf<Node>(reduction.op);
  for (uint64_t left = reduction.repeats; left > 0; --left, x += reduction.source_pitch, dst += reduction.pitch) {
    uint8_t results[HWY_MAX(kVectorBytes, kBlocksPerRepeat * kSize)];
    for (size_t block = 0; block < kBlocksPerRepeat; block += kFloatLanes)
      node.Store(Tree<kLeaves, true>(node, x, block * kLeaves, reduction.mask), results + block * kSize);
    if (reduction.written_blocks == LowBits(kBlocksPerRepeat)) {
      std::memcpy(dst, results, kBlocksPerRepeat * kSize);
      continue;
    }
    for (uint32_t rest = reduction.written_blocks; rest != 0; rest &= rest - 1)
      std::memcpy(dst + std::countr_zero(rest) * kSize, results + std::countr_zero(rest) * kSize, kSize);
  }
}

template <class Format, bool kMasked>
void SumRepeats(const RepeatReduction& given, uint8_t* dst, const uint8_t* x, uint8_t* /*overall*/,
                uint8_t* /*index*/) {
  using Node = Sums<Format>;
  const RepeatReduction reduction = given;
  const bool adds_all = reduction.reach == RepeatReduction::Reach::kAll;
  Floats total = hn::Set(kF32, -0.0F);  // It leaves the first sum as it is.
  for (uint64_t repeat = 0; repeat < reduction.repeats; ++repeat, x += reduction.source_pitch) {
    const Floats sum = Tree<kWidth<Node>, kMasked>(Node(), x, 0, reduction.mask);
    if (adds_all) {
      total = Node::Join(total, sum);
    } else {
      StoreFirst(Node(), sum, dst + repeat * reduction.pitch);
    }
  }
  if (adds_all) StoreFirst(Node(), total, dst);
}

template <class Format, bool kMasked>
void FindInRepeats(const RepeatReduction& given, uint8_t* dst, const uint8_t* x, uint8_t* overall,
                   uint8_t* overall_index) {
  using Node = Ranks<Format>;
  constexpr size_t kVectors = kWidth<Node> / kFloatLanes;
  const RepeatReduction reduction = given;
  const Node node = NodeOf<Node>(reduction.op);
  int32_t best_rank = INT32_MIN;
  uint32_t best_position = 0;
  for (uint64_t repeat = 0; repeat < reduction.repeats; ++repeat, x += reduction.source_pitch, dst += reduction.pitch) {
    Ints ranks[kVectors];
    Ints extreme = node.Neutral();
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      ranks[i] = Leaves<kMasked>(node, x, i * kFloatLanes, reduction.mask);
      extreme = hn::Max(extreme, ranks[i]);
    }
    extreme = hn::MaxOfLanes(kI32, extreme);
    std::array<uint64_t, 2> equal{};
#pragma GCC unroll 8
    for (size_t i = 0; i < kVectors; ++i) {
      uint64_t bits = 0;
      hn::StoreMaskBits(kI32, ranks[i] == extreme, reinterpret_cast<uint8_t*>(&bits));
      equal[i * kFloatLanes / 64] |= bits << i * kFloatLanes % 64;
    }
    const uint64_t low = equal[0] & reduction.mask[0];
    const uint32_t position =
        kWidth<Node> == 64 || low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(equal[1] & reduction.mask[1]);
    if (reduction.value_offset != RepeatReduction::kAbsent) StoreFirst(node, extreme, dst + reduction.value_offset);
    if (reduction.index_offset != RepeatReduction::kAbsent)
      reduction.index_bytes == 4 ? std::memcpy(dst + reduction.index_offset, &position, 4)
                                 : std::memcpy(dst + reduction.index_offset, &position, 2);
    const int32_t rank = hn::GetLane(extreme);
    best_position = rank > best_rank ? repeat * kWidth<Node> + position : best_position;
    best_rank = HWY_MAX(rank, best_rank);
  }
  if (overall == nullptr) return;
  StoreFirst(node, hn::Set(kI32, best_rank), overall);
  std::memcpy(overall_index, &best_position, sizeof(best_position));
}

template <class Node, BinaryOp kOp>
void Fold(uint8_t* dst, const uint8_t* x, uint64_t pitch, uint64_t repeats) {
  constexpr size_t kAtOnce = 4;  // Enough to hide the latency of a node.
  constexpr size_t kStep = kFloatLanes * sizeof(typename Node::Bits);
  const Node node = NodeOf<Node>(kOp);
  for (size_t at = 0; at < kRepeatBytes; at += kAtOnce * kStep) {
    decltype(node.Neutral()) totals[kAtOnce];
#pragma GCC unroll 4
    for (size_t i = 0; i < kAtOnce; ++i) totals[i] = node.Load(dst + at + i * kStep);
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kAtOnce; ++i)
        totals[i] = Node::Join(totals[i], node.Load(x + repeat * pitch + at + i * kStep));
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < kAtOnce; ++i) node.Store(totals[i], dst + at + i * kStep);
  }
}

template <class Format>
RepeatReduction::Function* ReductionOf(const RepeatReduction& reduction) {
  const bool adds = reduction.op == BinaryOp::kAdd;
  if (reduction.reach == RepeatReduction::Reach::kBlock)
    return adds ? ReduceBlocks<Sums<Format>> : ReduceBlocks<Ranks<Format>>;
  if (std::popcount(reduction.mask[0]) + std::popcount(reduction.mask[1]) < static_cast<int>(kWidth<Sums<Format>>))
    return adds ? SumRepeats<Format, true> : FindInRepeats<Format, true>;
  return adds ? SumRepeats<Format, false> : FindInRepeats<Format, false>;
}

RepeatReduction::Function* ReductionHere(const RepeatReduction& reduction) {
  return reduction.type == DType::kFloat16 ? ReductionOf<HalfLanes>(reduction) : ReductionOf<FloatLanes>(reduction);
}

template <class Format>
RepeatFold* FoldOf(BinaryOp op) {
  using enum BinaryOp;
  return op == kAdd ? Fold<Sums<Format>, kAdd> : op == kMax ? Fold<Ranks<Format>, kMax> : Fold<Ranks<Format>, kMin>;
}

RepeatFold* FoldHere(BinaryOp op, DType type) {
  return type == DType::kFloat16 ? FoldOf<HalfLanes>(op) : FoldOf<FloatLanes>(op);
}

}  // namespace
}  // namespace ascsim::num::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::num {

HWY_EXPORT(ReductionHere);
HWY_EXPORT(FoldHere);

RepeatReduction::Function* FunctionFor(const RepeatReduction& reduction) {
  return HWY_DYNAMIC_DISPATCH(ReductionHere)(reduction);
}

RepeatFold* RepeatFoldFor(BinaryOp op, DType type) { return HWY_DYNAMIC_DISPATCH(FoldHere)(op, type); }

}  // namespace ascsim::num
#endif
