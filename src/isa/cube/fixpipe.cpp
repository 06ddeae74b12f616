#include "isa/cube/fixpipe.h"

#include <cstring>
#include <vector>

#include "ascsim/dtype.h"
#include "isa/copy/transfer.h"
#include "isa/element.h"
#include "isa/instruction_set.h"
#include "isa/vector/flagged_cast.h"
#include "numerics/matrix_moves.h"
#include "numerics/quantiser.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

bool IsAtomic(const Plan& plan) { return plan.accesses.back().kind == AccessKind::kAtomic; }

// A tile of a large matrix will have left the cache before it is read. One in a small slot of a workspace will not.
bool IsStreamedResult(const Plan& plan) {
  constexpr uint64_t kLeastAllocation = 16 << 20;
  constexpr uint64_t kLeastExtent = 768 << 10;
  const Access& write = plan.accesses.back();
  return write.space == Space::kGm && write.reachable.size() >= kLeastAllocation && write.extent.size() >= kLeastExtent;
}

// Only some chips shift an accumulator before they scale it.
uint64_t HeededBits(const Plan& plan, uint64_t word) {
  return InstructionsOf(*plan.soc).cube_works_in_strips ? word & ~num::QuantisationWord::kShifts : word;
}

num::Rules RulesOfFixpipe(const Plan& plan) {
  num::Rules rules = plan.rules();
  rules.keep_nan_in_bytes = (plan.registers.ctrl & FlaggedCast::kKeepsNanInBytes) != 0;
  return rules;
}

// One for each stretch of a row, if the results are scaled.
std::vector<num::Quantiser> QuantisersOf(const Plan& plan, const FixpipeInstruction& fix) {
  constexpr size_t kLanes = num::Quantiser::kMostLanes;
  std::vector<num::Quantiser> quantisers;
  for (size_t first = 0; first < fix.n && fix.narrowing().scaled(); first += kLanes) {
    const size_t lanes = std::min(kLanes, fix.n - first);
    std::array<uint64_t, kLanes> words = {fix.word};
    if (fix.per_column) std::memcpy(words.data(), DataOf(fix.words) + first * 8, lanes * 8);
    for (uint64_t& word : std::span(words).first(fix.per_column ? lanes : 1)) word = HeededBits(plan, word);
    quantisers.emplace_back(std::span(words).first(fix.per_column ? lanes : 1), lanes);
  }
  return quantisers;
}

// Whether the indices of one side lie clear of each other, when each stands for `width` elements.
bool LieApart(const num::Stepping& side, uint32_t count, int64_t width) {
  const bool in_one_group = side.first % side.group + count <= side.group;
  return count == 1 || (side.step >= width && (in_one_group || side.jump >= side.group * side.step));
}

// Whether no two rows of the result share a byte.
bool RowsLieApart(const FixpipeInstruction& fix) {
  const auto& [line, depth] = fix.dst_layout;
  const int64_t row = depth.Offset(fix.n - 1) - depth.Offset(0) + 1;
  const int64_t column = line.Offset(fix.m - 1) - line.Offset(0) + 1;
  if (LieApart(line, fix.m, row) || (LieApart(line, fix.m, 1) && LieApart(depth, fix.n, column))) return true;
  return depth.step == 1 && LieApart(line, fix.m, depth.group) && depth.jump >= column - 1 + depth.group;
}

// A part of the result, which passes through each step while it is in the host's nearest cache.
struct Patch {
  uint32_t row;
  uint32_t column;
  uint32_t rows;
  uint32_t columns;
};

void NarrowPatch(const Plan& plan, uint8_t* dst, const uint8_t* src, Patch patch, const num::Quantiser* quantiser) {
  const auto& fix = plan.As<FixpipeInstruction>();
  const num::Rules rules = RulesOfFixpipe(plan);
  const DType from = fix.src.type;
  const DType to = fix.dst.type;
  const size_t count = size_t{patch.rows} * patch.columns;
  alignas(64) uint8_t values[num::Quantiser::kMostValues * 4];
  num::GatherRows({values, int64_t{patch.columns} * 4, patch.rows, patch.columns}, src,
                  fix.src_layout().From(patch.row, patch.column), 32);
  if (fix.relu) num::ApplySpan(num::UnaryOp::kRelu, from, values, values, count, rules);
  if (quantiser != nullptr) {
    quantiser->RunRows({from, to, fix.rounding}, values, values, patch.rows, rules);
  } else if (from != to) {
    num::ConvertSpan({from, to, Rounding::kNearestEven}, values, values, count, rules);
  }
  const num::MatrixLayout layout = fix.dst_layout.From(patch.row, patch.column);
  const num::PlainRows results = {values, static_cast<int64_t>(ByteSize(to, patch.columns)), patch.rows, patch.columns};
  if (IsAtomic(plan)) {
    alignas(64) uint8_t before[sizeof(values)];
    num::GatherRows({before, results.pitch, patch.rows, patch.columns}, dst, layout, BitWidth(to));
    num::ApplySpan(AtomicArithmetic(plan), to, values, before, values, count, plan.rules());
  }
  num::ScatterRows(dst, layout, results, BitWidth(to));
}

void NarrowMatrix(const Plan& plan, uint8_t* dst, const uint8_t* src, std::span<const num::Quantiser> quantisers) {
  constexpr uint32_t kLanes = num::Quantiser::kMostLanes;
  const auto& fix = plan.As<FixpipeInstruction>();
  // A later row overwrites an earlier one.
  const uint32_t rows = RowsLieApart(fix) ? num::Quantiser::kMostValues / std::min(kLanes, fix.n) : 1;
  for (uint32_t row = 0; row < fix.m; row += rows) {
    for (uint32_t column = 0; column < fix.n; column += kLanes) {
      NarrowPatch(plan, dst, src, {row, column, std::min(rows, fix.m - row), std::min(kLanes, fix.n - column)},
                  quantisers.empty() ? nullptr : &quantisers[column / kLanes]);
    }
  }
}

}  // namespace

void Fixpipe::Decode(Plan& plan) {
  const auto& fix = plan.As<FixpipeInstruction>();
  plan.RequireSpace(fix.src, Space::kL0C);
  RequireTypes(plan, fix.src.type, fix.dst.type);
  if (fix.always_scales) plan.behaviour = &RequireVariant(plan, Variant::kScaled);
  plan.pipe = fix.pipe;
  DemandBoundary(plan, fix.src, "the source", kAccumulatorRowBytes);
  if (fix.m == 0 || fix.n == 0 || fix.matrices == 0) return plan.AddIdle({&fix.src, &fix.dst});

  AddMatrix(plan, AccessKind::kRead, fix.src, 32, fix.src_layout(), fix.m, fix.n, {fix.matrices, fix.src_matrix_bytes});
  if (fix.per_column) plan.Add(AccessKind::kRead, fix.words, 0, uint64_t{fix.n} * 8);
  AddMatrix(plan, AccessKind::kWrite, fix.dst, BitWidth(fix.dst.type), fix.dst_layout, fix.m, fix.n,
            {fix.matrices, fix.dst_matrix_bytes});
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  plan.Fill(fix.dst, fix.dst_layout.Offset(0, fix.n) * size, fix.zero_columns * size, 0, 1,
            {{fix.m, fix.dst_layout.line.step * size}});
  if (fix.dst.space == Space::kUb) plan.DemandAlignment(fix.dst, 1);  // A Matmul object's tile may start anywhere.

  // A plan names one behaviour, so it is the less certain one.
  if (fix.relu && fix.src.type == fix.dst.type && !fix.always_scales)
    plan.behaviour = &RequireVariant(plan, Variant::kOnlyRelu);
  const Behaviour* atomic = fix.dst.space == Space::kGm ? AtomicEvidence(plan) : nullptr;
  if (atomic == nullptr) return;
  if (plan.behaviour == nullptr || plan.behaviour->label < atomic->label) plan.behaviour = atomic;
  if (plan.registers.atomic_type != fix.dst.type) {
    Refuse(Code::kUnsupported, "Fixpipe of {} under an atomic mode for {} is not modelled", KernelName(fix.dst.type),
           KernelName(plan.registers.atomic_type));
  }
}

void Fixpipe::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& fix = plan.As<FixpipeInstruction>();
  uint64_t index = 0;
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    const Operand dst = fix.dst + matrix * fix.dst_matrix_bytes;
    const Operand src = fix.src + matrix * fix.src_matrix_bytes;
    for (uint32_t row = 0; row < fix.m; ++row) {
      for (uint32_t column = 0; column < fix.n; ++column, ++index) {
        const Elements sources[] = {Elements::At(src, fix.src_layout().Offset(row, column) * 32),
                                    Elements::At(fix.words, uint64_t{column} * 64)};
        visitor.Visit({Elements::At(dst, fix.dst_layout.Offset(row, column) * BitWidth(dst.type)),
                       std::span(sources, fix.per_column ? 2 : 1), index / fix.n, index});
      }
    }
  }
}

uint64_t Fixpipe::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  const auto& fix = plan.As<FixpipeInstruction>();
  return num::Narrow(fix.narrowing(), values[0], HeededBits(plan, fix.per_column ? values[1] : fix.word),
                     RulesOfFixpipe(plan));
}

bool Fixpipe::RunFast(const Plan& plan) {
  const auto& fix = plan.As<FixpipeInstruction>();
  const num::MatrixLayout& layout = fix.dst_layout;
  if (!LieApart(layout.depth, fix.n, 1)) return false;
  const bool only_moves = !IsAtomic(plan) && !fix.relu && !fix.always_scales && fix.src.type == fix.dst.type &&
                          layout.depth.step == 1 && layout.depth.group == num::Stepping::kUngrouped &&
                          layout.line.group == num::Stepping::kUngrouped && RowsLieApart(fix);
  const bool is_large = IsStreamedResult(plan);
  const std::vector<num::Quantiser> quantisers = QuantisersOf(plan, fix);
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    uint8_t* dst = DataOf(fix.dst) + matrix * fix.dst_matrix_bytes;
    const uint8_t* src = DataOf(fix.src) + matrix * fix.src_matrix_bytes;
    const num::PlainRows rows = {dst + layout.Offset(0, 0) * 4, layout.line.step * 4, fix.m, fix.n};
    if (!only_moves) {
      NarrowMatrix(plan, dst, src, quantisers);
    } else if (is_large) {
      num::StreamRows(rows, src, fix.src_layout());
    } else {
      num::GatherRows(rows, src, fix.src_layout(), 32);
    }
  }
  for (const Transfer& zeros : plan.transfers) RunTransfer(plan, zeros);
  return true;
}

}  // namespace ascsim::isa
