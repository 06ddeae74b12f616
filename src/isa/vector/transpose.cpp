#include "isa/vector/transpose.h"

#include "isa/families.h"

namespace ascsim::isa {
namespace {

constexpr uint32_t kListBlocks = TransposeInstruction::kBlocks;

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

void DecodeTranspose(Plan& plan) {
  RequireType(plan, plan.As<TransposeInstruction>().dst[0].type);
  plan.pipe = Pipe::kVector;
  AddBlockList(plan, false);
  AddBlockList(plan, true);
}

// Column j of the source blocks fills one destination block, or two for 32-bit elements.
void VisitTranspose(const Plan& plan, LaneVisitor& visitor) {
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

uint64_t EvaluateTranspose(const Plan&, const Lane&, std::span<const uint64_t> values) { return values[0]; }

void DecodePermute(Plan& plan) {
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
  if (!plan.accesses.empty()) plan.Spoil(permute.work, 0, permute.work_bytes);
}

constexpr TypeSet kTransposableTypes = {DType::kInt8,    DType::kUint8, DType::kInt16,  DType::kUint16,
                                        DType::kFloat16, DType::kInt32, DType::kUint32, DType::kFloat32};

constexpr std::array kTransposes = {
    Definition{Opcode::kTranspose,
               "Transpose",
               "Transposes 16 by 16 elements",
               sizeof(TransposeInstruction),
               {DType::kInt16, DType::kUint16, DType::kFloat16},
               DecodeTranspose,
               VisitTranspose,
               EvaluateTranspose},
    Definition{Opcode::kTransDataTo5HD, "TransDataTo5HD", "Transposes 16 blocks that may lie anywhere",
               sizeof(TransposeInstruction), kTransposableTypes, DecodeTranspose, VisitTranspose, EvaluateTranspose},
    Definition{Opcode::kPermute, "Transpose with a shape", "NCHW to NHWC, or back", sizeof(PermuteInstruction),
               kTransposableTypes, DecodePermute},
};

}  // namespace

std::span<const Definition> TransposeFamily() { return kTransposes; }

}  // namespace ascsim::isa
