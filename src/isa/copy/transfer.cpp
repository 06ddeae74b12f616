#include "isa/copy/transfer.h"

#include <algorithm>
#include <cstring>

#include "isa/copy/transposed_move.h"
#include "isa/element.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

// An allocation this large does not stay in a cache. A fence has to follow, which a short run does not repay.
constexpr uint64_t kLeastStreamedAllocation = 16 << 20;
constexpr uint64_t kLeastStreamedRun = 4096;

uint8_t* BytesAt(uintptr_t address) { return reinterpret_cast<uint8_t*>(address); }

// The offsets into a run at which memory may be touched.
ByteRange ReachablePart(const Access& access, uintptr_t run) {
  const uint64_t bytes = access.region.bytes;
  if (access.space != Space::kGm) return {0, bytes};
  const auto offset = [&](uintptr_t limit) { return limit <= run ? 0 : std::min<uint64_t>(limit - run, bytes); };
  return {offset(access.reachable.begin), offset(access.reachable.end)};
}

// A run size known to the compiler turns the copy of an element or a block into a load and a store.
template <size_t kBytes>
void MoveShortRuns(Region dst, Region src) {
  const Axis to = dst.axes[0];
  const int64_t from = src.axes[0].stride;
  dst.axes[0].count = 1;
  dst.ForEachRunWith(src, [=](uintptr_t target, uintptr_t source) {
    for (uint64_t i = 0; i < to.count; ++i, target += to.stride, source += from) {
      uint8_t run[kBytes];
      std::memcpy(run, BytesAt(source), kBytes);
      std::memcpy(BytesAt(target), run, kBytes);
    }
  });
}

void MoveRuns(const Region& dst, const Region& src) {
  switch (dst.rank == 0 ? 0 : dst.bytes) {
    case 1: return MoveShortRuns<1>(dst, src);
    case 2: return MoveShortRuns<2>(dst, src);
    case 4: return MoveShortRuns<4>(dst, src);
    case 8: return MoveShortRuns<8>(dst, src);
    case 32: return MoveShortRuns<32>(dst, src);
    default:
      dst.ForEachRunWith(
          src, [&](uintptr_t target, uintptr_t source) { std::memmove(BytesAt(target), BytesAt(source), dst.bytes); });
  }
}

void MoveClipped(const Access& dst, const Access& src) {
  dst.region.ForEachRunWith(src.region, [&](uintptr_t target, uintptr_t source) {
    const ByteRange writable = ReachablePart(dst, target);
    const ByteRange readable = ReachablePart(src, source);
    if (writable.size() == 0) return;
    std::memset(BytesAt(target + writable.begin), kPoisonByte, writable.size());
    const ByteRange both = {std::max(writable.begin, readable.begin), std::min(writable.end, readable.end)};
    if (both.begin < both.end) std::memcpy(BytesAt(target + both.begin), BytesAt(source + both.begin), both.size());
  });
}

void MoveAtomically(const Plan& plan, const Access& dst, const Access& src) {
  const DType type = plan.registers.atomic_type;
  const uint64_t size = ByteSize(type, 1);
  dst.region.ForEachRunWith(src.region, [&](uintptr_t target, uintptr_t source) {
    const ByteRange writable = ReachablePart(dst, target);
    const uint64_t first = (writable.begin + size - 1) / size;
    const uint64_t end = writable.end / size;
    if (first >= end) return;
    uint8_t* sums = BytesAt(target + first * size);
    num::ApplySpan(AtomicArithmetic(plan), type, sums, sums, BytesAt(source + first * size), end - first, plan.rules());
  });
}

void FillRuns(const Access& dst, uint64_t pattern) {
  dst.region.ForEachRun([&](uintptr_t run) {
    const ByteRange part = ReachablePart(dst, run);
    uint64_t i = part.begin;
    for (; i % 8 == 0 && i + 8 <= part.end; i += 8) std::memcpy(BytesAt(run + i), &pattern, 8);
    for (; i < part.end; ++i) *BytesAt(run + i) = static_cast<uint8_t>(pattern >> (i % 8 * 8));
  });
}

}  // namespace

void RunTransfer(const Plan& plan, const Transfer& transfer) {
  const Access& dst = plan.accesses[transfer.dst];
  const Access& src = plan.accesses[transfer.src];
  if (transfer.kind != Transfer::Kind::kMove) return FillRuns(dst, transfer.pattern);
  if (dst.kind == AccessKind::kAtomic) return MoveAtomically(plan, dst, src);
  if (plan.stray) return MoveClipped(dst, src);
  if (dst.space == Space::kGm && dst.reachable.size() >= kLeastStreamedAllocation &&
      dst.region.bytes >= kLeastStreamedRun && src.space != Space::kGm) {
    return dst.region.ForEachRunWith(src.region, [&](uintptr_t target, uintptr_t source) {
      num::StreamSpan(BytesAt(target), BytesAt(source), dst.region.bytes);
    });
  }
  if (dst.region.rank < 2 || !MoveTransposed(dst.region, src.region)) MoveRuns(dst.region, src.region);
}

}  // namespace ascsim::isa
