#include "isa/registers/move.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "isa/registers/loops.h"
#include "isa/unsigned_type.h"
#include "numerics/elements.h"

namespace ascsim::isa {
namespace {

using Off = LaneMove::Off;

// Far outside every memory, and small enough to multiply.
constexpr uint64_t kLargestIndex = uint64_t{1} << 40;

uint8_t* BytesAt(const Operand& operand) { return reinterpret_cast<uint8_t*>(operand.address); }

uint32_t IndexNumber(const LaneMove& move, uint32_t lane) { return (move.stores() ? move.to : move.from).RunOf(lane); }

uint64_t IndexAt(const uint8_t* indices, uint32_t bytes, uint32_t number) {
  const auto load = [&](auto index) {
    return std::memcpy(&index, indices + number * sizeof(index), sizeof(index)), uint64_t{index};
  };
  return bytes == 4   ? load(uint32_t{})
         : bytes == 2 ? load(uint16_t{})
         : bytes == 8 ? load(uint64_t{})
                      : load(uint8_t{});
}

[[gnu::always_inline]] inline bool IsOn(const LaneMove& move, uint32_t lane) {
  if (move.mask.address == 0) return true;
  if (move.off != Off::kZeroByBlocks) return (BytesAt(move.mask)[lane * move.mask_step] & 1) != 0;
  const uint32_t block = lane * move.mask_step / kBlockBytes * kBlockBytes;
  for (uint32_t at = block; at < block + kBlockBytes; at += move.mask_step) {
    if ((BytesAt(move.mask)[at] & 1) != 0) return true;
  }
  return false;
}

// Calls visit(lane, is_on, to, from) for each lane that is written. The last two count bits from the operands.
template <typename Visit>
void ForEachMovedLane(const LaneMove& given, Visit&& visit) {
  const LaneMove move = given;  // The compiler need not load its fields again after each store.
  const uint32_t index_bytes = ByteSize(move.index.type, 1);
  for (uint32_t lane = 0, kept = 0; lane < move.lanes; ++lane) {
    const bool is_on = IsOn(move, lane);
    if (!is_on && (move.off == Off::kSkipped || move.off == Off::kClosedUp)) continue;
    int64_t to = move.to.At(move.off == Off::kClosedUp ? kept++ : lane);
    int64_t from = move.from.At(lane);
    if (is_on && move.index.address != 0) {
      const uint64_t index = IndexAt(BytesAt(move.index), index_bytes, IndexNumber(move, lane));
      (move.stores() ? to : from) +=
          static_cast<int64_t>(std::min(index & move.index_mask, kLargestIndex) * move.index_bits);
    }
    visit(lane, is_on, to, from);
  }
}

void AddWalk(Plan& plan, AccessKind kind, const Operand& operand, const Walk& walk, uint32_t lanes, uint32_t bits) {
  // What a read passes over makes no difference to the checks, except between blocks.
  if (bits < 8 || (kind == AccessKind::kRead && walk.run_step <= 8 * int64_t{kBlockBytes})) {
    int64_t last = walk.At(lanes - 1);
    if (walk.run != 0) last = std::max(last, walk.At(std::min(walk.run, lanes) - 1));
    return plan.Add(kind, operand, 0, DivideUp(last + bits, 8));
  }
  const uint32_t run = walk.run == 0 ? lanes : walk.run;
  plan.Add(kind, operand, 0, bits / 8, {{run, walk.step / 8}, {lanes / run, walk.run_step / 8}});
}

void AddSteeredLanes(Plan& plan, const LaneMove& move) {
  std::vector<ByteRange> reads;
  std::vector<ByteRange> writes;
  const auto add = [](std::vector<ByteRange>& runs, int64_t position, uint32_t bits, bool joins_all) {
    const ByteRange bytes = {static_cast<uint64_t>(position / 8), DivideUp(position + bits, 8)};
    if (runs.empty() || !(joins_all || runs.back().end == bytes.begin)) return runs.push_back(bytes);
    runs.back() = {std::min(runs.back().begin, bytes.begin), std::max(runs.back().end, bytes.end)};
  };
  ForEachMovedLane(move, [&](uint32_t, bool is_on, int64_t to, int64_t from) {
    if (is_on) add(reads, from, move.bits, move.off != Off::kZeroByBlocks);
    add(writes, to, move.bits + move.padding, false);
  });
  for (const ByteRange run : reads) plan.Add(AccessKind::kRead, move.src, static_cast<int64_t>(run.begin), run.size());
  for (const ByteRange run : writes)
    plan.Add(AccessKind::kWrite, move.dst, static_cast<int64_t>(run.begin), run.size());
}

// Splits the read that was added last.
void MarkUnusedPart(Plan& plan, const LaneMove& move) {
  const Access read = plan.accesses.back();
  if (read.region.rank != 0 || read.region.bytes <= move.used_bytes) return;
  plan.accesses.pop_back();
  if (move.used_bytes > 0) plan.Add(AccessKind::kRead, move.src, 0, move.used_bytes);
  plan.Add(AccessKind::kRead, move.src, move.used_bytes, read.region.bytes - move.used_bytes);
  plan.accesses.back().may_be_unused = true;
}

// The forms that a Cast's operands usually take. Returns false for any other.
bool RunResize(const LaneMove& move) {
  if (move.lanes % kResizedAtOnce != 0 || move.from.run != 0 || move.to.step != move.bits + move.padding) return false;
  // Whole lanes are read, so in UB the last must not reach past its block.
  if (move.bits != std::min(move.from.step, move.to.step) ||
      (move.loads() && 8 * move.src.address % move.from.step != 0))
    return false;
  const auto widest = static_cast<uint32_t>(std::max(move.from.step, move.to.step));
  if (widest > 64 || !std::has_single_bit(widest)) return false;
  const ResizeLoop resize = RegisterLoops::Active().Resize(move.from.step / 8, move.to.step / 8);
  if (resize != nullptr) resize(BytesAt(move.dst), BytesAt(move.src), move.lanes);
  return resize != nullptr;
}

// A null lane is 0.
void RepeatLane(uint8_t* dst, const uint8_t* lane, uint32_t bits, size_t bytes) {
  uint64_t word = lane != nullptr ? num::LoadElement(UnsignedOf(bits / 8), lane, 0) : 0;
  for (; bits < 64; bits *= 2) word |= word << bits;
  for (size_t at = 0; at + 8 <= bytes; at += 8) std::memcpy(dst + at, &word, 8);
  std::memcpy(dst + bytes / 8 * 8, &word, bytes % 8);
}

// Where the results leave no gaps. Returns false for other patterns.
bool RunUnbroken(const LaneMove& move) {
  if (move.is_steered() || move.bits < 8 || move.to.run != 0 || move.from.run != 0) return false;
  const bool is_dense = move.to.step == move.bits;
  const size_t bytes = size_t{move.lanes} * move.bits / 8;
  if (is_dense && move.from.step == move.bits && move.src.address != 0)
    return std::memmove(BytesAt(move.dst), BytesAt(move.src), bytes), true;
  if (move.from.step != 0 && move.src.address != 0) return RunResize(move);
  if (!is_dense) return false;
  RepeatLane(BytesAt(move.dst), BytesAt(move.src), move.bits, bytes);
  return true;
}

// Where each block of results is a block of the source, or one of its elements. Returns false for other patterns.
bool RunByBlocks(const LaneMove& move) {
  if (move.is_steered() || move.bits < 8 || move.padding != 0 || move.src.address == 0 || move.to.step != move.bits)
    return false;
  const uint32_t run = 8 * kBlockBytes / move.bits;
  const auto fits = [&](const Walk& walk) { return walk.run == 0 || walk.run == run; };
  if (move.lanes % run != 0 || !fits(move.to) || !fits(move.from)) return false;
  if (move.from.step != move.bits && move.from.step != 0) return false;
  for (uint32_t lane = 0; lane < move.lanes; lane += run) {
    uint8_t* const dst = BytesAt(move.dst) + move.to.At(lane) / 8;
    const uint8_t* const src = BytesAt(move.src) + move.from.At(lane) / 8;
    move.from.step != 0 ? void(std::memcpy(dst, src, kBlockBytes)) : RepeatLane(dst, src, move.bits, kBlockBytes);
  }
  return true;
}

// Where both sides have one step, as most masked moves and interleavings do. Returns false for other patterns.
template <size_t kBytes>
bool RunStrided(const LaneMove& move) {
  if (move.index.address != 0 || move.src.address == 0 || move.padding != 0 || move.to.run != 0 || move.from.run != 0 ||
      move.off == Off::kZeroByBlocks)
    return false;
  static constexpr uint8_t kOn = 1;
  static constexpr uint8_t kZero[kBytes] = {};
  const uint8_t* mask = move.mask.address != 0 ? BytesAt(move.mask) : &kOn;
  const size_t mask_step = move.mask.address != 0 ? move.mask_step : 0;
  const ptrdiff_t to_step = move.to.step / 8;
  const ptrdiff_t from_step = move.from.step / 8;
  const Off off = move.off;
  uintptr_t to = move.dst.address;
  uintptr_t from = move.src.address;
  for (uint32_t left = move.lanes; left > 0; --left, mask += mask_step, from += from_step) {
    const bool is_on = (*mask & 1) != 0;
    if (is_on || off == Off::kZero)
      std::memmove(reinterpret_cast<void*>(to), is_on ? reinterpret_cast<const void*>(from) : kZero, kBytes);
    if (is_on || off != Off::kClosedUp) to += to_step;
  }
  return true;
}

template <uint32_t kBits>
void RunEachLane(const LaneMove& move) {
  constexpr size_t kLaneBytes = std::max(kBits / 8, 1U);
  if (kBits >= 8 && RunStrided<kLaneBytes>(move)) return;
  const uint8_t* const src = BytesAt(move.src);
  uint8_t* const dst = BytesAt(move.dst);
  ForEachMovedLane(move, [&](uint32_t, bool is_on, int64_t to, int64_t from) {
    uint64_t value = 0;
    if (is_on && src != nullptr) std::memcpy(&value, src + from / 8, kLaneBytes);
    if (kBits == 1) value = value >> from % 8 & 1;
    if (kBits == 1 && move.padding == 0) {
      dst[to / 8] = (dst[to / 8] & ~(1U << to % 8)) | value << to % 8;
    } else if (move.padding == 0) {
      std::memcpy(dst + to / 8, &value, kLaneBytes);
    } else {
      std::memcpy(dst + to / 8, &value, (kBits + move.padding) / 8);
    }
  });
}

}  // namespace

void MovingLanes::Decode(Plan& plan) {
  const auto& move = plan.As<LaneMove>();
  plan.pipe = Pipe::kVector;
  if (move.lanes == 0) {
    plan.Add(move.loads() ? AccessKind::kRead : AccessKind::kWrite, move.loads() ? move.src : move.dst, 0,
             move.used_bytes);
  } else if (move.is_steered()) {
    if (move.mask.address != 0) plan.ReadNow(move.mask, uint64_t{move.lanes} * move.mask_step);
    if (move.index.address != 0)
      plan.ReadNow(move.index, ByteSize(move.index.type, IndexNumber(move, move.lanes - 1) + 1));
    AddSteeredLanes(plan, move);
  } else {
    if (move.src.address != 0) AddWalk(plan, AccessKind::kRead, move.src, move.from, move.lanes, move.bits);
    if (move.loads()) MarkUnusedPart(plan, move);
    AddWalk(plan, AccessKind::kWrite, move.dst, move.to, move.lanes, move.bits + move.padding);
  }
  for (Access& access : plan.accesses) access.alignment = access.space == Space::kUb ? move.alignment : 1;
}

void MovingLanes::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& move = plan.As<LaneMove>();
  const auto at = [](const Operand& operand, int64_t position, uint32_t bits) {
    Elements element = Elements::At(operand, position);
    element.width = bits;
    return element;
  };
  ForEachMovedLane(move, [&](uint32_t lane, bool is_on, int64_t to, int64_t from) {
    std::array<Elements, 3> sources;
    size_t count = 0;
    if (move.mask.address != 0) sources[count++] = at(move.mask, 8 * lane * move.mask_step, 1);
    if (is_on && move.index.address != 0)
      sources[count++] = Elements::At(move.index, uint64_t{IndexNumber(move, lane)} * BitWidth(move.index.type));
    if (is_on && move.src.address != 0) sources[count++] = at(move.src, from, move.bits);
    // A mask's byte is one value, though only one of its bits has a source.
    const uint32_t bits = move.bits == 1 ? move.bits + move.padding : move.bits;
    visitor.Visit({at(move.dst, to, bits), std::span(sources).first(count), 0, lane});
    if (bits < move.bits + move.padding) visitor.Visit({at(move.dst, to + bits, move.padding), {}, 0, lane});
  });
}

bool MovingLanes::RunFast(const Plan& plan) {
  RunLaneMove(plan.As<LaneMove>());
  return true;
}

void ForEachSourceOf(const LaneMove& move, const std::function<void(ByteRange)>& visit) {
  ForEachMovedLane(move, [&](uint32_t, bool is_on, int64_t, int64_t from) {
    if (is_on) visit({move.src.address + from / 8, move.src.address + DivideUp(from + move.bits, 8)});
  });
}

ByteRange ReachInUb(const LaneMove& move) {
  const bool loads = move.loads();
  int64_t first = INT64_MAX;
  int64_t last = INT64_MIN;
  ForEachMovedLane(move, [&](uint32_t, bool is_on, int64_t to, int64_t from) {
    if (is_on) std::tie(first, last) = std::pair(std::min(first, loads ? from : to), std::max(last, loads ? from : to));
  });
  const uintptr_t address = loads ? move.src.address : move.dst.address;
  return first > last ? ByteRange{address, address} : ByteRange{address + first / 8, address + (last + move.bits) / 8};
}

void RunLaneMove(const LaneMove& move) {
  if (move.lanes == 0 || RunUnbroken(move) || RunByBlocks(move)) return;
  switch (move.bits) {
    case 1: return RunEachLane<1>(move);
    case 8: return RunEachLane<8>(move);
    case 16: return RunEachLane<16>(move);
    case 32: return RunEachLane<32>(move);
    default: return RunEachLane<64>(move);
  }
}

}  // namespace ascsim::isa
