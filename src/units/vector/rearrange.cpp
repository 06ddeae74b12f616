// Fast paths of the instructions that only move elements.
#include "isa/vector/gather.h"
#include "isa/vector/sort.h"
#include "isa/vector/transpose.h"
#include "units/copy/transfer.h"
#include "units/fast_paths.h"
#include "units/vector/spans.h"

namespace ascsim::units {
namespace {

template <typename T>
T LoadAt(uintptr_t address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof(T));
  return value;
}

template <typename T>
void StoreAt(uintptr_t address, const T& value) {
  std::memcpy(reinterpret_cast<void*>(address), &value, sizeof(T));
}

// Whether the instruction writes within the extent of what it reads, apart from one operand.
bool WritesOverSources(const isa::Plan& plan, const Operand* apart_from = nullptr) {
  return std::ranges::any_of(plan.accesses, [&](const isa::Access& write) {
    return write.kind != isa::AccessKind::kRead && std::ranges::any_of(plan.accesses, [&](const isa::Access& read) {
             return read.kind == isa::AccessKind::kRead && read.operand != apart_from &&
                    isa::Overlap(read.extent, write.extent);
           });
  });
}

// Calls run(T{}) with the unsigned type that is as wide as the elements.
template <typename Run>
bool WithBitsOf(DType type, Run&& run) {
  BitWidth(type) == 8 ? run(uint8_t{}) : BitWidth(type) == 16 ? run(uint16_t{}) : run(uint32_t{});
  return true;
}

bool RunCopy(const isa::Plan& plan) {
  if (!plan.transfers.empty()) return false;
  const DType type = plan.As<VectorInstruction>().dst.type;
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) { std::memmove(dst, src[0], ByteSize(type, count)); });
  return true;
}

bool RunBrcb(const isa::Plan& plan) {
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

bool RunGather(const isa::Plan& plan) {
  const VectorInstruction gather = plan.As<VectorInstruction>();  // A copy, which no store can alias.
  const isa::Grid grid = isa::GridOf(plan);
  return !WritesOverSources(plan) && WithBitsOf(gather.dst.type, [&]<typename T>(T) {
    for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
      const uintptr_t row = gather.dst.address + grid.Offset(gather.dst, repeat, 0) / 8;
      const uint64_t offsets = repeat * grid.width;
      grid.ForEachRun(grid.MaskOf(repeat), [&](uint32_t first, uint32_t end) {
        for (uint64_t lane = first; lane < end; ++lane) {
          StoreAt(row + lane * sizeof(T), LoadAt<T>(gather.src0.address + isa::GatherOffset(gather, offsets + lane)));
        }
      });
    }
  });
}

bool RunGatherBlocks(const isa::Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  if (WritesOverSources(plan)) return false;
  for (uint64_t i = 0; i < uint64_t{gather.lanes.repeats} * kBlocksPerRepeat; ++i) {
    const uint64_t at =
        i / kBlocksPerRepeat * gather.dst.repeat_stride + i % kBlocksPerRepeat * gather.dst.block_stride;
    StoreAt(gather.dst.address + at * kBlockBytes,
            LoadAt<std::array<uint8_t, kBlockBytes>>(gather.src0.address + isa::GatherOffset(gather, i)));
  }
  return true;
}

bool RunGatherMask(const isa::Plan& plan) {
  const auto& gather = plan.As<VectorInstruction>();
  // In place, packing only ever writes behind what it reads.
  const bool trails = gather.dst.address <= gather.src0.address && gather.src0.block_stride >= 1 &&
                      uint64_t{gather.src0.repeat_stride} * kBlockBytes >= ByteSize(gather.dst.type, gather.lanes.low);
  if (WritesOverSources(plan, trails ? &gather.src0 : nullptr)) return false;
  RunTransfer(plan, plan.transfers.front());
  return WithBitsOf(gather.dst.type, [&]<typename T>(T) {
    uintptr_t next = gather.dst.address;
    isa::ForEachKept(gather, [&next, source = gather.src0.address](uint64_t, uint64_t, uint64_t offset) {
      StoreAt(next, LoadAt<T>(source + offset));
      next += sizeof(T);
    });
  });
}

bool RunTranspose(const isa::Plan& plan) {
  const auto& transpose = plan.As<TransposeInstruction>();
  return WithBitsOf(transpose.dst[0].type, [&]<typename T>(T) {
    constexpr size_t kBlocks = TransposeInstruction::kBlocks;
    using Row = std::array<T, sizeof(T) == 4 ? 8 : 16>;
    for (uint32_t repeat = 0; repeat < transpose.repeats; ++repeat) {
      std::array<T, kBlocks * Row().size()> columns;
      const int64_t from = isa::TransposeOffset(transpose, false, repeat);
      const int64_t to = isa::TransposeOffset(transpose, true, repeat);
      for (size_t i = 0; i < kBlocks; ++i) {
        const auto row = LoadAt<Row>(transpose.src[i].address + from);
        for (size_t j = 0; j < row.size(); ++j) columns[j * kBlocks + i] = row[j];
      }
      for (size_t i = 0; i < kBlocks; ++i) {
        std::memcpy(reinterpret_cast<void*>(transpose.dst[i].address + to), &columns[i * Row().size()], sizeof(Row));
      }
    }
  });
}

bool RunSort(const isa::Plan& plan) {
  if (WritesOverSources(plan)) return false;
  for (const isa::Transfer& transfer : plan.transfers) RunTransfer(plan, transfer);
  const Operand& dst = isa::SortDestination(plan);
  return WithBitsOf(dst.type, [&]<typename T>(T) {
    uintptr_t next = dst.address;
    for (const isa::SortedRecord& record : isa::SortedRecords(plan)) {
      StoreAt(next, uint64_t{LoadAt<uint32_t>(record.index.address)} << 32 | LoadAt<T>(record.score.address));
      next += kRecordBytes;
    }
  });
}

constexpr FastPath kRearrangePaths[] = {
    {Opcode::kCopy, RunCopy},
    {Opcode::kBrcb, RunBrcb},
    {Opcode::kGather, RunGather},
    {Opcode::kGatherBlocks, RunGatherBlocks},
    {Opcode::kGatherMask, RunGatherMask},
    {Opcode::kTranspose, RunTranspose},
    {Opcode::kTransDataTo5HD, RunTranspose},
    {Opcode::kSort32, RunSort},
    {Opcode::kMergeSort, RunSort},
};

}  // namespace

std::span<const FastPath> RearrangeFastPaths() { return kRearrangePaths; }

}  // namespace ascsim::units
