#include "isa/vector/gather.h"

#include <bit>
#include <cstring>

#include "base/align.h"
#include "isa/copy/transfer.h"
#include "isa/instruction_set.h"
#include "isa/vector/lanewise.h"
#include "isa/vector/moves.h"
#include "isa/vector/spans.h"

namespace ascsim::isa {
namespace {

// Addresses have 32 bits, so a large offset steps back.
int32_t GatherOffset(const VectorInstruction& gather, uint64_t index) {
  uint32_t offset = 0;
  std::memcpy(&offset, reinterpret_cast<const void*>(gather.src1.address + index * sizeof(offset)), sizeof(offset));
  return static_cast<int32_t>(offset + static_cast<uint32_t>(gather.scalar));
}

// The bits that keep elements [64 * word, 64 * word + 64) of a repeat.
uint64_t KeptBits(const VectorInstruction& gather, uint64_t repeat, uint64_t word) {
  constexpr uint8_t kPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  const uint64_t count = std::min<uint64_t>(gather.lanes.low - 64 * word, 64);
  uint64_t bits = kPatterns[gather.mode] * 0x0101010101010101U;
  if (gather.mode == 0) {
    const uintptr_t address = gather.src1.address + repeat * gather.src1.repeat_stride * kBlockBytes + 8 * word;
    std::memcpy(&bits, reinterpret_cast<const void*>(address), DivideUp(count, 8));
  }
  return bits & LowBits(count);
}

// Calls visit(repeat, element, its offset in the source in bytes) for each element that a GatherMask keeps.
template <typename Visit>
void ForEachKept(const VectorInstruction& gather, Visit&& visit) {
  const uint64_t size = ByteSize(gather.src0.type, 1);
  for (uint64_t repeat = 0; repeat < gather.lanes.repeats; ++repeat) {
    for (uint64_t word = 0; 64 * word < gather.lanes.low; ++word) {
      for (uint64_t bits = KeptBits(gather, repeat, word); bits != 0; bits &= bits - 1) {
        const uint64_t element = 64 * word + __builtin_ctzll(bits);
        const uint64_t block =
            repeat * gather.src0.repeat_stride + element * size / kBlockBytes * gather.src0.block_stride;
        visit(repeat, element, block * kBlockBytes + element * size % kBlockBytes);
      }
    }
  }
}

// Calls add(offset in the destination, offset in the source, bytes, blocks) for the pieces of one repeat's `bytes`.
template <typename Add>
void ForEachPieceOfRow(const VectorInstruction& vector, uint64_t bytes, Add&& add) {
  const auto blocks = static_cast<int64_t>(bytes / kBlockBytes);
  add(0, 0, kBlockBytes, blocks);
  add(blocks * vector.dst.block_stride * kBlockBytes, blocks * vector.src0.block_stride * kBlockBytes,
      bytes % kBlockBytes, 1);
}

// In counter mode, the count is that of each repeat.
bool CopiesRows(const Plan& plan) {
  return plan.registers.counter_mode && plan.As<VectorInstruction>().lanes.kind != Lanes::Kind::kCount;
}

// The footprint of the source is the range between the lowest and the highest offset.
void AddGathered(Plan& plan, const Grid& grid, uint32_t lanes_per_offset) {
  const auto& gather = plan.As<VectorInstruction>();
  plan.RequireSpace(gather.src0, Space::kUb);
  if (plan.accesses.empty()) return plan.AddIdle({&gather.dst, &gather.src0});
  const num::OffsetBounds bounds = BoundsOfOffsets(gather.src1, grid, gather.scalar, lanes_per_offset);
  const auto bytes = static_cast<int32_t>(ByteSize(gather.dst.type, lanes_per_offset));
  if ((bounds.any_bits & (bytes - 1)) != 0) {
    plan.warnings.push_back({Code::kMisaligned, Severity::kError,
                             fmt::format("{} has an offset that is no multiple of {} bytes", plan.name(), bytes),
                             "offsets count bytes, not elements"});
  }
  plan.Add(AccessKind::kRead, gather.src0, bounds.lowest, int64_t{bounds.highest} - bounds.lowest + bytes);
  AddLanes(plan, AccessKind::kWrite, gather.dst, grid);
}

uint32_t LanesInBlock(DType type) { return 8 * kBlockBytes / BitWidth(type); }

void VisitGathered(const Plan& plan, uint32_t lanes_per_offset, LaneVisitor& visitor) {
  const auto& gather = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  // A destination that overwrites its own offsets must not send a later lane outside what was checked.
  const auto source = std::ranges::find(plan.accesses, &gather.src0, &Access::operand);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    const uint64_t index = repeat * grid.width + lane;
    const uint64_t size = ByteSize(gather.dst.type, 1);
    const uint64_t wanted =
        gather.src0.address + GatherOffset(gather, index / lanes_per_offset) + lane % lanes_per_offset * size;
    const uint64_t address = std::clamp(wanted, source->extent.begin, source->extent.end - size);
    const std::array sources = {Elements::At(gather.src1, index / lanes_per_offset * 32),
                                Elements::At(gather.src0, 8 * (address - gather.src0.address))};
    visitor.Visit({grid.At(gather.dst, repeat, lane), sources, repeat, index});
  });
}

// For a built-in pattern, which keeps one of each kPeriod elements, and a source whose repeats have no gaps.
template <typename T, size_t kPeriod>
void KeepPeriodically(const VectorInstruction& gather, uint64_t phase) {
  constexpr size_t kAtOnce = 16 / sizeof(T);
  const uint64_t kept = (gather.lanes.low + kPeriod - 1 - phase) / kPeriod;
  const uint64_t pitch = uint64_t{gather.src0.repeat_stride} * kBlockBytes;
  uintptr_t next = gather.dst.address;
  uintptr_t row = gather.src0.address + phase * sizeof(T);
  for (uint32_t left = gather.lanes.repeats; left > 0; --left, row += pitch) {
    uint64_t i = 0;
    // A step reads up to the next element that is kept, so there must be one.
    for (; i + kAtOnce < kept; i += kAtOnce, next += kAtOnce * sizeof(T)) {
      const auto all = LoadAt<std::array<T, kAtOnce * kPeriod>>(row + i * kPeriod * sizeof(T));
      std::array<T, kAtOnce> results;
      for (size_t j = 0; j < kAtOnce; ++j) results[j] = all[j * kPeriod];
      StoreAt(next, results);
    }
    for (; i < kept; ++i, next += sizeof(T)) StoreAt(next, LoadAt<T>(row + i * kPeriod * sizeof(T)));
  }
}

}  // namespace

num::OffsetBounds BoundsOfOffsets(const Operand& offsets, const Grid& grid, uint32_t base, uint32_t lanes_per_offset) {
  num::OffsetBounds bounds;
  const int shift = std::countr_zero(lanes_per_offset);
  const auto add = [&](uint64_t first, uint64_t end) {
    bounds.Add(reinterpret_cast<const uint32_t*>(offsets.address) + (first >> shift), (end >> shift) - (first >> shift),
               base);
  };
  const uint64_t whole = grid.mask == FirstLanes(grid.width) ? grid.repeats : 0;
  if (whole > 0) add(0, whole * grid.width);
  for (uint64_t repeat = whole; repeat < grid.AllRepeats(); ++repeat) {
    grid.MaskOf(repeat).ForEachRun(
        [&](uint32_t first, uint32_t end) { add(repeat * grid.width + first, repeat * grid.width + end); });
  }
  return bounds;
}

void Copy::Decode(Plan& plan) {
  const auto& copy = plan.As<VectorInstruction>();
  RequireType(plan, copy.dst.type);
  DecodeLanewise<1>(plan);
  if (!CopiesRows(plan)) return;
  plan.accesses.clear();
  const auto loop = [](uint64_t count, int64_t dst_blocks, int64_t src_blocks) {
    return Loop{count, dst_blocks * kBlockBytes, src_blocks * kBlockBytes};
  };
  ForEachPieceOfRow(copy, ByteSize(copy.dst.type, MaskOfCall(plan.registers, copy.lanes).Word(0)),
                    [&](int64_t to, int64_t from, uint64_t bytes, uint64_t blocks) {
                      plan.Move(copy.dst, to, copy.src0, from, bytes,
                                {loop(blocks, copy.dst.block_stride, copy.src0.block_stride),
                                 loop(copy.lanes.repeats, copy.dst.repeat_stride, copy.src0.repeat_stride)});
                    });
}

void Copy::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  if (!CopiesRows(plan)) VisitLanewise<1>(plan, visitor);
}

void Brcb::Decode(Plan& plan) {
  const auto& brcb = plan.As<VectorInstruction>();
  RequireType(plan, brcb.dst.type);
  plan.RequireSpace(brcb.dst, Space::kUb);
  plan.RequireSpace(brcb.src0, Space::kUb);
  plan.pipe = Pipe::kVector;
  if (!plan.registers.calls_keep_mask) plan.registers.mask = kResetMask;
  const int64_t size = BitWidth(brcb.dst.type) / 8;
  plan.Move(brcb.dst, 0, brcb.src0, 0, size,
            {{static_cast<uint64_t>(kBlockBytes / size), size, 0},
             {kBlocksPerRepeat, int64_t{std::max<uint16_t>(brcb.dst.block_stride, 1)} * kBlockBytes, size},
             {brcb.lanes.repeats, int64_t{brcb.dst.repeat_stride} * kBlockBytes, kBlocksPerRepeat * size}});
}

void Gather::Decode(Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  RequireType(plan, gather.dst.type);
  const Grid grid = DecodeGrid(plan, gather.lanes, BitWidth(gather.dst.type));
  uint64_t offsets = 0;
  const uint64_t last = grid.AllRepeats() - 1;
  if (grid.AllRepeats() > 0)
    grid.MaskOf(last).ForEachRun([&](uint32_t, uint32_t end) { offsets = last * grid.width + end; });
  plan.ReadNow(gather.src1, offsets * sizeof(uint32_t));
  AddGathered(plan, grid, 1);
}

void GatherBlocks::Decode(Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  RequireType(plan, gather.dst.type);
  if (plan.registers.counter_mode) Refuse(Code::kBadArgument, "Gatherb does not work in counter mode");
  const Grid grid = DecodeGrid(plan, gather.lanes, BitWidth(gather.dst.type));
  plan.ReadNow(gather.src1, grid.repeats * kBlocksPerRepeat * sizeof(uint32_t));
  AddGathered(plan, grid, LanesInBlock(gather.dst.type));
}

void GatherMask::Decode(Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  RequireType(plan, gather.dst.type);
  plan.RequireRange("the pattern", gather.mode, gather.src1.address == 0 ? 1 : 0, 7);
  plan.RequireRange("the count", static_cast<int64_t>(gather.lanes.low), 0, plan.soc->Capacity(Space::kUb));
  plan.RequireSpace(gather.dst, Space::kUb);
  plan.RequireSpace(gather.src0, Space::kUb);
  plan.pipe = Pipe::kVector;
  if (!plan.registers.calls_keep_mask) {
    plan.registers.counter_mode = false;
    plan.registers.mask = MaskBits{gather.scalar};  // The call's mask argument, whether it counts or not.
  }
  const auto repeats_of = [&](const Operand& x) {
    return Axis{gather.lanes.repeats, int64_t{x.repeat_stride} * kBlockBytes};
  };
  ForEachPieceOfRow(gather, ByteSize(gather.dst.type, gather.lanes.low),
                    [&](int64_t, int64_t from, uint64_t bytes, uint64_t blocks) {
                      plan.Add(AccessKind::kRead, gather.src0, from, bytes,
                               {{blocks, int64_t{gather.src0.block_stride} * kBlockBytes}, repeats_of(gather.src0)});
                    });
  for (const Access& access : plan.accesses) plan.RequireInsideMemory(access);
  if (gather.mode == 0 && !plan.accesses.empty()) {
    plan.ReadNow(gather.src1,
                 (gather.lanes.repeats - 1) * repeats_of(gather.src1).stride + DivideUp(gather.lanes.low, 8));
  }

  uint64_t kept = 0;
  for (uint64_t repeat = 0; repeat < gather.lanes.repeats; ++repeat) {
    for (uint64_t word = 0; 64 * word < gather.lanes.low; ++word) kept += std::popcount(KeptBits(gather, repeat, word));
  }
  plan.Add(AccessKind::kWrite, gather.dst, 0, ByteSize(gather.dst.type, kept));
  plan.Fill(gather.src2, 0, sizeof(kept), kept, sizeof(kept));
}

void GatherMask::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& gather = plan.As<VectorInstruction>();
  const auto written = std::ranges::find(plan.accesses, &gather.dst, &Access::operand);
  if (written == plan.accesses.end()) return;
  const uint64_t size = ByteSize(gather.dst.type, 1);
  uint64_t kept = 0;
  ForEachKept(gather, [&](uint64_t repeat, uint64_t element, uint64_t offset) {
    if (kept * size == written->region.bytes) return;  // The destination has overwritten the pattern.
    const uint64_t bit = (gather.src1.address + repeat * gather.src1.repeat_stride * kBlockBytes) * 8 + element;
    const std::array sources = {Elements{gather.src1.space, DType::kBool, 1, bit},
                                Elements::At(gather.src0, 8 * offset)};
    visitor.Visit({Elements::At(gather.dst, 8 * size * kept), std::span(sources).last(gather.mode == 0 ? 2 : 1),
                   repeat << 32 | element * size / kRepeatBytes, kept});
    ++kept;
  });
}

bool Copy::RunFast(const Plan& plan) {
  if (!plan.transfers.empty()) return false;
  const DType type = plan.As<VectorInstruction>().dst.type;
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) { std::memmove(dst, src[0], ByteSize(type, count)); });
  return true;
}

num::WholeLoop Copy::CachedLoop(const Plan& plan) {
  num::WholeLoop loop;
  WithBitsOf(plan.As<VectorInstruction>().dst.type, [&]<typename T>(T) {
    const auto move = [](uint8_t* dst, const uint8_t* x, const uint8_t*, uint64_t, size_t count) {
      std::memmove(dst, x, count * sizeof(T));
    };
    loop = {{move}, sizeof(T), sizeof(T)};
  });
  return loop;
}

bool Brcb::RunFast(const Plan& plan) {
  const auto& brcb = plan.As<VectorInstruction>();
  return !WritesOverSources(plan) && WithBitsOf(brcb.dst.type, [&]<typename T>(T) {
    const uint64_t block_stride = std::max<uint16_t>(brcb.dst.block_stride, 1);
    for (uint64_t i = 0; i < uint64_t{brcb.lanes.repeats} * kBlocksPerRepeat; ++i) {
      std::array<T, kBlockBytes / sizeof(T)> block;
      block.fill(LoadAt<T>(brcb.src0.address + i * sizeof(T)));
      const uint64_t at = i / kBlocksPerRepeat * brcb.dst.repeat_stride + i % kBlocksPerRepeat * block_stride;
      StoreAt(brcb.dst.address + at * kBlockBytes, block);
    }
  });
}

bool Gather::RunFast(const Plan& plan) {
  const VectorInstruction gather = plan.As<VectorInstruction>();  // A copy, which no store can alias.
  const Grid grid = GridOf(plan);
  return !WritesOverSources(plan) && WithBitsOf(gather.dst.type, [&]<typename T>(T) {
    for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
      const uintptr_t row = gather.dst.address + grid.Offset(gather.dst, repeat, 0) / 8;
      const uint64_t offsets = repeat * grid.width;
      grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
        for (uint64_t lane = first; lane < end; ++lane) {
          StoreAt(row + lane * sizeof(T), LoadAt<T>(gather.src0.address + GatherOffset(gather, offsets + lane)));
        }
      });
    }
  });
}

bool GatherBlocks::RunFast(const Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  if (WritesOverSources(plan)) return false;
  for (uint64_t i = 0; i < uint64_t{gather.lanes.repeats} * kBlocksPerRepeat; ++i) {
    const uint64_t at =
        i / kBlocksPerRepeat * gather.dst.repeat_stride + i % kBlocksPerRepeat * gather.dst.block_stride;
    StoreAt(gather.dst.address + at * kBlockBytes,
            LoadAt<std::array<uint8_t, kBlockBytes>>(gather.src0.address + GatherOffset(gather, i)));
  }
  return true;
}

bool GatherMask::RunFast(const Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  // In place, packing only ever writes behind what it reads.
  const bool trails = gather.dst.address <= gather.src0.address && gather.src0.block_stride >= 1 &&
                      uint64_t{gather.src0.repeat_stride} * kBlockBytes >= ByteSize(gather.dst.type, gather.lanes.low);
  if (WritesOverSources(plan, trails ? &gather.src0 : nullptr)) return false;
  RunTransfer(plan, plan.transfers.front());
  return WithBitsOf(gather.dst.type, [&]<typename T>(T) {
    if (gather.mode != 0 && gather.src0.block_stride == 1) {
      if (gather.mode <= 2) return KeepPeriodically<T, 2>(gather, gather.mode - 1);
      return gather.mode == 7 ? KeepPeriodically<T, 1>(gather, 0) : KeepPeriodically<T, 4>(gather, gather.mode - 3);
    }
    uintptr_t next = gather.dst.address;
    ForEachKept(gather, [&next, source = gather.src0.address](uint64_t, uint64_t, uint64_t offset) {
      StoreAt(next, LoadAt<T>(source + offset));
      next += sizeof(T);
    });
  });
}

void Gather::VisitLanes(const Plan& plan, LaneVisitor& visitor) { VisitGathered(plan, 1, visitor); }

void GatherBlocks::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  VisitGathered(plan, LanesInBlock(plan.As<VectorInstruction>().dst.type), visitor);
}

}  // namespace ascsim::isa
