#include "isa/vector/transpose.h"

#include "isa/instruction_set.h"
#include "isa/vector/moves.h"

namespace ascsim::isa {
namespace {

constexpr uint32_t kListBlocks = TransposeInstruction::kBlocks;

// Where a repeat's bytes start, from the address of each block in a list.
int64_t TransposeOffset(const TransposeInstruction& transpose, bool of_dst, uint32_t repeat) {
  const bool upper =
      BitWidth(transpose.dst[0].type) == 8 && (of_dst ? transpose.dst_upper_half : transpose.src_upper_half);
  const int64_t steps = transpose.repeats == 1 ? 1 : repeat;
  return steps * (of_dst ? transpose.dst_stride : transpose.src_stride) * kBlockBytes + (upper ? kBlockBytes / 2 : 0);
}

// Elements that a repeat takes from each block.
uint32_t RowLength(DType type) { return BitWidth(type) == 32 ? 8 : 16; }

void AddBlockList(Plan& plan, bool of_dst) {
  const auto& transpose = plan.As<TransposeInstruction>();
  const Operand* list = of_dst ? transpose.dst : transpose.src;
  const Axis repeats = {transpose.repeats, int64_t{of_dst ? transpose.dst_stride : transpose.src_stride} * kBlockBytes};
  // Evenly spaced blocks of one buffer make one access, which is the usual case.
  for (uint32_t first = 0, end = 0; first < kListBlocks; first = end) {
    plan.RequireSpace(list[first], Space::kUb);
    const auto gap_after = [&](uint32_t i) { return static_cast<int64_t>(list[i + 1].address - list[i].address); };
    const int64_t pitch = first + 1 < kListBlocks ? gap_after(first) : 0;
    end = first + 1;
    while (end < kListBlocks && pitch % kBlockBytes == 0 && gap_after(end - 1) == pitch &&
           list[end].owner == list[first].owner)
      ++end;
    plan.Add(of_dst ? AccessKind::kWrite : AccessKind::kRead, list[first], TransposeOffset(transpose, of_dst, 0),
             ByteSize(list->type, RowLength(list->type)), {{end - first, pitch}, repeats});
  }
}

}  // namespace

void BlockTransposing::Decode(Plan& plan) {
  RequireType(plan, plan.As<TransposeInstruction>().dst[0].type);
  plan.pipe = Pipe::kVector;
  AddBlockList(plan, false);
  AddBlockList(plan, true);
}

// Column j of the source blocks fills one destination block, or two for 32-bit elements.
void BlockTransposing::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& transpose = plan.As<TransposeInstruction>();
  const uint64_t bits = BitWidth(transpose.dst[0].type);
  const uint32_t length = RowLength(transpose.dst[0].type);
  for (uint32_t repeat = 0; repeat < transpose.repeats; ++repeat) {
    for (uint32_t i = 0; i < kListBlocks * length; ++i) {
      const Elements source = Elements::At(transpose.src[i % kListBlocks],
                                           8 * TransposeOffset(transpose, false, repeat) + i / kListBlocks * bits);
      const Elements result =
          Elements::At(transpose.dst[i / length], 8 * TransposeOffset(transpose, true, repeat) + i % length * bits);
      visitor.Visit({result, {&source, 1}, repeat, i});
    }
  }
}

void Permute::Decode(Plan& plan) {
  const auto& permute = plan.As<PermuteInstruction>();
  RequireType(plan, permute.dst.type);
  plan.pipe = Pipe::kVector;
  for (const Operand* operand : {&permute.dst, &permute.src, &permute.work}) plan.RequireSpace(*operand, Space::kUb);
  const int64_t size = BitWidth(permute.dst.type) / 8;
  const int64_t matrix = size * permute.rows * permute.columns;
  plan.Move(permute.dst, 0, permute.src, 0, size,
            {{permute.rows, size, size * permute.columns},
             {permute.columns, size * permute.rows, size},
             {permute.matrices, matrix, matrix}});
  if (!plan.accesses.empty()) plan.Clobber(permute.work, 0, permute.work_bytes);
}

bool BlockTransposing::RunFast(const Plan& plan) {
  const auto& transpose = plan.As<TransposeInstruction>();
  return WithBitsOf(transpose.dst[0].type, [&]<typename T>(T) {
    constexpr size_t kBlocks = TransposeInstruction::kBlocks;
    using Row = std::array<T, sizeof(T) == 4 ? 8 : 16>;
    for (uint32_t repeat = 0; repeat < transpose.repeats; ++repeat) {
      std::array<T, kBlocks * Row().size()> columns;
      const int64_t from = TransposeOffset(transpose, false, repeat);
      const int64_t to = TransposeOffset(transpose, true, repeat);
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

}  // namespace ascsim::isa
