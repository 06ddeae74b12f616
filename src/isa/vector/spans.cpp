#include "isa/vector/spans.h"

#include <bit>

#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

// Calls visit(address, offset in a packed repeat, bytes) for each unbroken piece of a repeat's active lanes.
template <typename Visit>
void ForEachPiece(const Grid& grid, const Operand& operand, uint64_t repeat, Visit&& visit) {
  const uint32_t bits = BitWidth(operand.type);
  const uint32_t unbroken = grid.dense || operand.block_stride == 1 ? grid.width : 8 * kBlockBytes / bits;
  grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
    while (first < end) {
      const uint32_t stop = std::min(end, (first | (unbroken - 1)) + 1);
      visit(reinterpret_cast<uint8_t*>(operand.address + grid.Offset(operand, repeat, first) / 8), first * bits / 8,
            (stop - first) * bits / 8);
      first = stop;
    }
  });
}

// One whole block is by far the commonest piece, and a fixed size needs no call.
void CopyPiece(uint8_t* dst, const uint8_t* src, uint32_t bytes) {
  bytes == kBlockBytes ? std::memcpy(dst, src, kBlockBytes) : std::memcpy(dst, src, bytes);
}

// Under a mask of many short runs, one Select from the first active lane to the last beats a copy for each. `move` gets
// the first lane's address and packed offset, the mask from there on, and the count. Returns false for other masks.
template <typename Move>
bool MoveScatteredLanes(const Grid& grid, const Operand& operand, uint64_t repeat, Move&& move) {
  constexpr uint32_t kFewRuns = 4;
  const MaskBits bits = grid.MaskOf(repeat);
  const MaskBits::Half mask = bits.lower;  // Elements this wide reach no further.
  const uint32_t width = BitWidth(operand.type);
  if (operand.block_stride != 1 || (width != 16 && width != 32) || (mask & (mask + 1)) == 0 ||
      MaskBits::Population(mask & ~(mask << 1)) <= kFewRuns) {
    return false;
  }
  const uint32_t first = MaskBits::TrailingZeros(mask);
  const uint32_t end = bits.Word(1) != 0 ? 64 + std::bit_width(bits.Word(1)) : std::bit_width(bits.Word(0));
  const MaskBits::Half from_first = mask >> first;
  move(reinterpret_cast<uint8_t*>(operand.address + grid.Offset(operand, repeat, first) / 8), first * width / 8,
       &from_first, end - first);
  return true;
}

}  // namespace

ByteRange ExtentOf(const Plan& plan, const Operand& operand) {
  ByteRange extent = {UINT64_MAX, 0};
  for (const Access& access : plan.accesses) {
    if (access.operand == &operand) extent = Hull(extent, access.extent);
  }
  return extent.end != 0 ? extent : ByteRange{};
}

bool OverlapIsHarmless(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const Operand& dst = vector.dst;
  const ByteRange written = ExtentOf(plan, dst);
  for (const Access& access : plan.accesses) {
    const Operand& source = *access.operand;
    if (&source == &dst || !Overlap(access.extent, written)) continue;
    const bool same_steps = vector.lanes.kind == Lanes::Kind::kCount ||
                            (source.block_stride == dst.block_stride && source.repeat_stride == dst.repeat_stride);
    if (source.address != dst.address || !same_steps || BitWidth(source.type) < BitWidth(dst.type)) return false;
  }
  return true;
}

void GatherRepeat(const Grid& grid, const Operand& operand, uint64_t repeat, uint8_t* packed) {
  const auto select = [&](const uint8_t* memory, uint32_t offset, const void* mask, uint32_t count) {
    num::SelectSpan(operand.type, packed + offset, mask, memory, packed + offset, count);
  };
  if (MoveScatteredLanes(grid, operand, repeat, select)) return;
  ForEachPiece(grid, operand, repeat, [=](const uint8_t* memory, uint32_t offset, uint32_t bytes) {
    CopyPiece(packed + offset, memory, bytes);
  });
}

void ScatterRepeat(const Grid& grid, const Operand& operand, uint64_t repeat, const uint8_t* packed) {
  const auto select = [&](uint8_t* memory, uint32_t offset, const void* mask, uint32_t count) {
    num::SelectSpan(operand.type, memory, mask, packed + offset, memory, count);
  };
  if (MoveScatteredLanes(grid, operand, repeat, select)) return;
  ForEachPiece(grid, operand, repeat,
               [=](uint8_t* memory, uint32_t offset, uint32_t bytes) { CopyPiece(memory, packed + offset, bytes); });
}

}  // namespace ascsim::isa
