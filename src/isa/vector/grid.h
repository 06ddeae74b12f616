// Masks, repeats and strides: where the lanes of a vector instruction are.
#pragma once

#include <algorithm>
#include <array>

#include "base/align.h"
#include "isa/definition.h"

namespace ascsim::isa {

inline constexpr int64_t kMostCountedLanes = INT32_MAX;

inline uint32_t LanesPerRepeat(uint32_t widest_bits) {
  return (8 * kRepeatBytes) >> __builtin_ctz(std::max(widest_bits, 8U));
}

// The active lanes: `repeats` repeats under `mask`, then the first `tail` lanes of one more.
struct Grid {
  uint32_t width = 0;  // Lanes in a repeat, which holds 256 bytes of the widest type.
  uint64_t repeats = 0;
  MaskBits mask{};
  uint32_t tail = 0;
  bool dense = false;  // A call with a count: operands have no gaps, whatever their strides say.

  uint64_t AllRepeats() const { return repeats + (tail > 0 ? 1 : 0); }
  MaskBits MaskOf(uint64_t repeat) const { return repeat < repeats ? mask : FirstLanes(tail); }

  // In bits from the operand's address.
  uint64_t Offset(const Operand& operand, uint64_t repeat, uint32_t lane) const {
    const uint64_t bits = BitWidth(operand.type);
    if (dense) return (repeat * width + lane) * bits;
    constexpr uint64_t kBlockBits = 8 * kBlockBytes;
    const uint64_t packed = lane * bits;
    return (repeat * operand.repeat_stride + packed / kBlockBits * operand.block_stride) * kBlockBits +
           packed % kBlockBits;
  }

  // Whether all lanes of the operand are active, and follow each other.
  bool IsUnbroken(const Operand& operand) const {
    if (dense) return true;
    return mask == FirstLanes(width) && operand.block_stride == 1 &&
           (AllRepeats() == 1 || uint64_t{operand.repeat_stride} * kBlockBytes == ByteSize(operand.type, width));
  }

  Elements At(const Operand& operand, uint64_t repeat, uint32_t lane) const {
    return Elements::At(operand, Offset(operand, repeat, lane));
  }

  // Calls visit(repeat, lane) for each active lane.
  template <typename Visit>
  void ForEachLane(Visit&& visit) const {
    for (uint64_t repeat = 0; repeat < AllRepeats(); ++repeat) {
      MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
        for (uint32_t lane = first; lane < end; ++lane) visit(repeat, lane);
      });
    }
  }
};

// The mask that steers a decoded call. In counter mode, its first word is the count.
inline MaskBits MaskOfCall(const Registers& registers, const Lanes& lanes) {
  if (!registers.calls_keep_mask || lanes.kind == Lanes::Kind::kRegister) return registers.mask;
  if (registers.counter_mode) return {lanes.low};
  return lanes.kind == Lanes::Kind::kBits ? registers.mask : FirstLanes(lanes.low);
}

// The grid of a decoded plan.
inline Grid GridOf(const Plan& plan, const Lanes& lanes, uint32_t widest_bits) {
  const uint32_t width = LanesPerRepeat(widest_bits);
  const MaskBits all = FirstLanes(width);
  const bool dense = lanes.kind == Lanes::Kind::kCount;
  const MaskBits mask = dense ? all : MaskOfCall(plan.registers, lanes);
  if (!dense && !plan.registers.counter_mode) return {width, lanes.repeats, mask & all};
  const uint64_t count = dense ? lanes.low : mask.Word(0);
  return {width, count >> __builtin_ctz(width), all, static_cast<uint32_t>(count & (width - 1)), dense};
}

// What a call with a count leaves behind.
inline void ResetMask(Registers& registers) {
  if (registers.calls_keep_mask) return;
  registers.mask = kResetMask;
  registers.counter_mode = false;
}

// The next two functions leave only calls with a mask to these, so that a call with a count decodes inline.
Grid DecodeMaskedGrid(Plan& plan, const Lanes& lanes, uint32_t widest_bits);
void AddMaskedLanes(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid);

// The first step of decoding: checks the count or mask, applies it to the mask register, and returns the grid.
[[gnu::always_inline]] inline Grid DecodeGrid(Plan& plan, const Lanes& lanes, uint32_t widest_bits) {
  plan.pipe = Pipe::kVector;
  if (lanes.kind != Lanes::Kind::kCount) return DecodeMaskedGrid(plan, lanes, widest_bits);
  plan.RequireRange("the count", static_cast<int64_t>(lanes.low), 0, kMostCountedLanes);
  ResetMask(plan.registers);
  return GridOf(plan, lanes, widest_bits);
}

// Adds the active lanes of an operand, which must be in UB, to the footprint.
inline void AddLanes(Plan& plan, AccessKind kind, const Operand& operand, const Grid& grid) {
  if (operand.space != Space::kUb) plan.RequireSpace(operand, Space::kUb);
  if (!grid.dense) return AddMaskedLanes(plan, kind, operand, grid);
  plan.Add(kind, operand, 0, ByteSize(operand.type, grid.repeats * grid.width + grid.tail));
}

}  // namespace ascsim::isa
