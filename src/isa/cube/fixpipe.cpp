#include "isa/cube/fixpipe.h"

#include "ascsim/dtype.h"
#include "isa/copy/route.h"
#include "isa/families.h"

namespace ascsim::isa {
namespace {

void RequireNarrowing(const Plan& plan, DType from, DType to) {
  RequireType(plan, from);
  TypeSet results = {DType::kInt8, DType::kUint8, DType::kInt32, DType::kFloat16};
  if (IsFloat(from)) results = {DType::kInt8, DType::kUint8, DType::kFloat16, DType::kBfloat16, DType::kFloat32};
  if (results.Has(to)) return;
  Refuse(Code::kBadArgument, "Fixpipe from {} to {} does not exist; it gives {}", KernelName(from), KernelName(to),
         results.Names());
}

void DecodeFixpipe(Plan& plan) {
  const auto& fix = plan.As<FixpipeInstruction>();
  RequireA2Cube(plan);
  plan.RequireSpace(fix.src, Space::kL0C);
  RequireNarrowing(plan, fix.src.type, fix.dst.type);
  plan.pipe = fix.pipe;
  if (fix.m == 0 || fix.n == 0 || fix.matrices == 0) return;

  AddMatrix(plan, AccessKind::kRead, fix.src, 32, fix.src_layout(), fix.m, fix.n, {fix.matrices, fix.src_matrix_bytes});
  if (fix.per_column) plan.Add(AccessKind::kRead, fix.words, 0, uint64_t{fix.n} * 8);
  AddMatrix(plan, AccessKind::kWrite, fix.dst, BitWidth(fix.dst.type), fix.dst_layout, fix.m, fix.n,
            {fix.matrices, fix.dst_matrix_bytes});
  const auto size = static_cast<int64_t>(ByteSize(fix.dst.type, 1));
  plan.Fill(fix.dst, fix.dst_layout.Offset(0, fix.n) * size, fix.zero_columns * size, 0, 1,
            {{fix.m, fix.dst_layout.line.step * size}});
  DemandBoundary(plan, fix.src, "the source", kAccumulatorRowBytes);
  if (fix.dst.space == Space::kUb) plan.DemandAlignment(fix.dst, 1);  // A Matmul object's tile may start anywhere.

  // A plan names one behaviour, so it is the less certain one.
  plan.behaviour = num::BehaviourOf(fix.narrowing());
  const Behaviour* atomic = fix.dst.space == Space::kGm ? AtomicBehaviour(plan) : nullptr;
  if (atomic == nullptr) return;
  if (plan.behaviour == nullptr || plan.behaviour->label < atomic->label) plan.behaviour = atomic;
  if (plan.registers.atomic_type != fix.dst.type) {
    Refuse(Code::kUnsupported, "Fixpipe of {} under an atomic mode for {} is not modelled", KernelName(fix.dst.type),
           KernelName(plan.registers.atomic_type));
  }
}

void FixpipeLanes(const Plan& plan, LaneVisitor& visitor) {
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

uint64_t EvaluateFixpipe(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  const auto& fix = plan.As<FixpipeInstruction>();
  return num::Narrow(fix.narrowing(), values[0], fix.per_column ? values[1] : fix.word, plan.rules());
}

constexpr std::array kFixpipes = {
    Definition{Opcode::kFixpipe,
               "Fixpipe",
               "Copies accumulators out of L0C, with ReLU, quantisation and a change of layout",
               sizeof(FixpipeInstruction),
               {DType::kInt32, DType::kFloat32},
               DecodeFixpipe,
               FixpipeLanes,
               EvaluateFixpipe},
};

}  // namespace

std::span<const Definition> FixpipeFamily() { return kFixpipes; }

}  // namespace ascsim::isa
