#include "isa/cube/fixpipe.h"

#include <cstring>
#include <vector>

#include "ascsim/dtype.h"
#include "isa/copy/transfer.h"
#include "isa/element.h"
#include "isa/instruction_set.h"
#include "isa/vector/flagged_cast.h"
#include "numerics/quantiser.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

void GatherAccumulators(uint8_t* row, const uint8_t* strip, const FixpipeInstruction& fix) {
  const size_t strip_bytes = size_t{fix.src_strip_rows} * kAccumulatorRowBytes;
  size_t left = size_t{fix.n} * 4;
  for (; left >= kAccumulatorRowBytes; left -= kAccumulatorRowBytes, strip += strip_bytes) {
    std::memcpy(row, strip, kAccumulatorRowBytes);
    row += kAccumulatorRowBytes;
  }
  if (left != 0) std::memcpy(row, strip, left);
}

// The rows of a tile lie far apart in GM, where the host does not foresee the next one.
constexpr uint32_t kRowsAhead = 4;

void PrefetchRow(const uint8_t* row, int64_t bytes) {
  for (int64_t at = 0; at < bytes; at += 64) __builtin_prefetch(row + at, 1);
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

void NarrowRow(uint8_t* row, const FixpipeInstruction& fix, std::span<const num::Quantiser> quantisers,
               const num::Rules& rules) {
  const num::Narrowing narrowing = fix.narrowing();
  if (narrowing.relu) num::ApplySpan(num::UnaryOp::kRelu, narrowing.from, row, row, fix.n, rules);
  for (size_t i = 0; i < quantisers.size(); ++i) {
    const size_t first = i * num::Quantiser::kMostLanes;
    quantisers[i].Run(narrowing.from, narrowing.to, row + ByteSize(narrowing.to, first), row + first * 4, rules);
  }
  if (!narrowing.scaled() && narrowing.from != narrowing.to) {
    num::ConvertSpan({narrowing.from, narrowing.to, Rounding::kNearestEven}, row, row, fix.n, rules);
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
  if (num::IsNarrowFloat(fix.dst.type) || (fix.always_scales && fix.dst.type == DType::kFloat32)) return false;
  const num::Rules rules = plan.rules();
  const int64_t step = fix.dst_layout.depth.step;
  const bool atomic = plan.accesses.back().kind == AccessKind::kAtomic;
  const bool only_moves = !atomic && step == 1 && !fix.relu && fix.src.type == fix.dst.type &&
                          fix.dst_layout.depth.group == num::Stepping::kUngrouped;
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  std::vector<uint8_t> results(only_moves ? 0 : size_t{fix.n} * 4);
  const std::vector<num::Quantiser> quantisers = QuantisersOf(plan, fix);
  for (int64_t matrix = 0; matrix < fix.matrices; ++matrix) {
    uint8_t* dst = DataOf(fix.dst) + matrix * fix.dst_matrix_bytes;
    const uint8_t* src = DataOf(fix.src) + matrix * fix.src_matrix_bytes;
    for (uint32_t row = 0; row < fix.m; ++row, src += size_t{fix.src_row_step} * kAccumulatorRowBytes) {
      if (only_moves && row + kRowsAhead < fix.m)
        PrefetchRow(dst + fix.dst_layout.Offset(row + kRowsAhead, 0) * size, fix.n * size);
      GatherAccumulators(only_moves ? dst + fix.dst_layout.Offset(row, 0) * size : results.data(), src, fix);
      if (only_moves) continue;
      NarrowRow(results.data(), fix, quantisers, rules);
      const auto store = [&](uint32_t column, uint32_t count) {
        uint8_t* to = dst + fix.dst_layout.Offset(row, column) * size;
        const uint8_t* from = results.data() + column * size;
        if (atomic) return num::ApplySpan(AtomicArithmetic(plan), fix.dst.type, to, to, from, count, rules);
        std::memcpy(to, from, count * size);
      };
      if (step == 1) fix.dst_layout.depth.ForEachRun(0, fix.n, store);
      for (uint32_t column = 0; step != 1 && column < fix.n; ++column) store(column, 1);
    }
  }
  for (const Transfer& zeros : plan.transfers) RunTransfer(plan, zeros);
  return true;
}

}  // namespace ascsim::isa
