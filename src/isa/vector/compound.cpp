#include "isa/vector/compound.h"

#include "ascsim/dtype.h"
#include "ascsim/kernel/vector.h"
#include "base/align.h"
#include "isa/families.h"
#include "isa/vector/lanewise.h"
#include "numerics/elements.h"
#include "numerics/quantiser.h"

namespace ascsim::isa {
namespace {

using num::BinaryOp;

constexpr Behaviour kArithmeticThenCast = {
    "arithmetic with a cast", Evidence::kAssumed,
    "The value is rounded to the source type, and then cast to nearest even. The vendor does not say whether the first "
    "rounding happens."};
constexpr Behaviour kDequantisingCast = {"CastDequant to 8 bits", Evidence::kAssumed,
                                         "A float product, rounded to nearest even and clamped to 9 bits, plus the "
                                         "offset, as in the vendor's code for the 950."};

// The pairs of types in which the two may differ.
struct MixedTypes {
  Opcode opcode;
  DType from;
  DType to;
};
constexpr MixedTypes kMixedTypes[] = {
    {Opcode::kAxpy, DType::kFloat16, DType::kFloat32},        {Opcode::kMulAddDst, DType::kFloat16, DType::kFloat32},
    {Opcode::kMulCast, DType::kFloat16, DType::kInt8},        {Opcode::kMulCast, DType::kFloat16, DType::kUint8},
    {Opcode::kAddReluCast, DType::kFloat16, DType::kInt8},    {Opcode::kSubReluCast, DType::kFloat16, DType::kInt8},
    {Opcode::kAddReluCast, DType::kInt16, DType::kInt8},      {Opcode::kSubReluCast, DType::kInt16, DType::kInt8},
    {Opcode::kAddReluCast, DType::kFloat32, DType::kFloat16}, {Opcode::kSubReluCast, DType::kFloat32, DType::kFloat16},
    {Opcode::kAddDeqRelu, DType::kInt32, DType::kFloat16},    {Opcode::kCastDequant, DType::kInt16, DType::kInt8},
    {Opcode::kCastDequant, DType::kInt16, DType::kUint8},
};

void RequireTypePair(const Plan& plan, bool may_be_alike) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireType(plan, vector.src0.type);
  if (may_be_alike && vector.src0.type == vector.dst.type) return;
  for (const MixedTypes& pair : kMixedTypes) {
    if (pair.opcode == vector.opcode && pair.from == vector.src0.type && pair.to == vector.dst.type) return;
  }
  Refuse(Code::kBadArgument, "{} from {} to {} does not exist on {}", plan.name(), KernelName(vector.src0.type),
         KernelName(vector.dst.type), plan.soc->name);
}

void RemarkOnMissingScale(Plan& plan) {
  if (plan.registers.has_deq_scale) return;
  plan.remarks.push_back({Code::kUninitialized, Severity::kWarning,
                          fmt::format("{} multiplies by a scale that this kernel never set", plan.name()),
                          "call SetDeqScale first"});
}

template <int kSources>
void DecodeMultiplyAdd(Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireTypePair(plan, true);
  DecodeLanewise<kSources>(plan);
  if (kSources == 2) plan.scalar = {vector.src0.type, vector.scalar};
  plan.behaviour = &num::BehaviourOfMultiplyAdd(vector.src0.type, vector.dst.type);
}

uint64_t EvaluateMultiplyAdd(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const auto& vector = plan.As<VectorInstruction>();
  const uint64_t result = num::MultiplyAdd(vector.src0.type, lane.result.type, values[0],
                                           values.size() == 3 ? values[1] : vector.scalar, values.back(), plan.rules());
  if (vector.opcode != Opcode::kMulAddRelu) return result;
  return num::Apply(num::UnaryOp::kRelu, lane.result.type, result, plan.rules());
}

template <bool kCasts>
void DecodeCompound(Plan& plan) {
  RequireTypePair(plan, !kCasts);
  DecodeLanewise<2>(plan);
  const Compound steps = CompoundOf(plan);
  if (steps.relu == Compound::Relu::kAfterCast) {
    RemarkOnMissingScale(plan);
    plan.behaviour = &num::BehaviourOf(steps.cast, steps.rules);
  } else {
    plan.behaviour = kCasts ? &kArithmeticThenCast : &num::BehaviourOf(steps.op, steps.cast.from, steps.rules);
  }
}

uint64_t EvaluateCompound(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const Compound steps = CompoundOf(plan);
  const auto relu = [&](Compound::Relu when, DType type, uint64_t x) {
    return steps.relu == when ? num::Apply(num::UnaryOp::kRelu, type, x, steps.rules) : x;
  };
  uint64_t value = num::Apply(steps.op, steps.cast.from, values[0], values[1], steps.rules);
  value = relu(Compound::Relu::kBeforeCast, steps.cast.from, value);
  if (steps.ZeroesNan() && num::kFloatFormat.IsNan(value)) return 0;
  if (steps.Casts()) value = num::Convert(steps.cast, value, steps.rules);
  return relu(Compound::Relu::kAfterCast, steps.cast.to, value);
}

void DecodeCastDequant(Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  RequireTypePair(plan, false);
  plan.RequireSpace(cast.dst, Space::kUb);
  RemarkOnMissingScale(plan);
  const Grid grid = DecodeGrid(plan, cast.lanes, 16);
  AddLanes(plan, AccessKind::kRead, cast.src0, grid);
  if ((cast.mode & kScalePerLane) != 0) plan.Add(AccessKind::kRead, cast.src1, 0, kDequantLanes * sizeof(uint64_t));
  const auto add_results = [&](uint64_t repeat, uint64_t repeats) {
    const int64_t pitch = grid.dense ? kRepeatBytes : int64_t{cast.dst.repeat_stride} * kBlockBytes;
    grid.ForEachRun(grid.MaskOf(repeat), [&](uint32_t first, uint32_t end) {
      for (uint32_t stop = 0; first < end; first = stop) {
        stop = std::min<uint32_t>(end, RoundUp(first + 1, kDequantLanes));
        plan.Add(AccessKind::kWrite, cast.dst, static_cast<int64_t>(DequantResultByte(cast, grid, repeat, first)),
                 stop - first, {{repeats, pitch}});
      }
    });
  };
  add_results(0, grid.repeats);
  add_results(grid.repeats, 1);
  plan.behaviour = &kDequantisingCast;
}

void VisitCastDequant(const Plan& plan, LaneVisitor& visitor) {
  const auto& cast = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    const std::array sources = {grid.At(cast.src0, repeat, lane),
                                Elements::At(cast.src1, lane % kDequantLanes * 64ULL)};
    visitor.Visit({Elements::At(cast.dst, 8 * DequantResultByte(cast, grid, repeat, lane)),
                   std::span(sources).first((cast.mode & kScalePerLane) != 0 ? 2 : 1), repeat,
                   repeat * grid.width + lane});
  });
}

uint64_t EvaluateCastDequant(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const num::QuantisationWord word = {values.size() > 1 ? values[1] : plan.registers.deq_scale};
  const num::Rules rules = {&plan.soc->numerics};
  const uint64_t x = num::Convert({DType::kInt16, DType::kFloat32, Rounding::kNone}, values[0], rules);
  const uint64_t product = num::Apply(BinaryOp::kMul, DType::kFloat32, x, word.scale_bits(), rules);
  const auto whole =
      static_cast<int16_t>(num::Convert({DType::kFloat32, DType::kInt16, Rounding::kNearestEven}, product, rules));
  return num::IntegerBits(word.is_signed() ? DType::kInt8 : DType::kUint8,
                          std::clamp<int>(whole, -256, 255) + word.offset(), true);
}

template <int kSources>
constexpr Definition MultiplyAdd(Opcode opcode, std::string_view name, std::string_view summary) {
  return {opcode,
          name,
          summary,
          sizeof(VectorInstruction),
          kFloatTypes,
          DecodeMultiplyAdd<kSources>,
          VisitLanewise<kSources>,
          EvaluateMultiplyAdd};
}

template <bool kCasts>
constexpr Definition Steps(Opcode opcode, std::string_view name, std::string_view summary, TypeSet types, BinaryOp op) {
  return {opcode,
          name,
          summary,
          sizeof(VectorInstruction),
          types,
          DecodeCompound<kCasts>,
          VisitLanewise<2>,
          EvaluateCompound,
          static_cast<uint8_t>(op)};
}

constexpr TypeSet kReluTypes = {DType::kInt16, DType::kFloat16, DType::kFloat32};

constexpr std::array kCompounds = {
    MultiplyAdd<2>(Opcode::kAxpy, "Axpy", "x * scalar + dst; half may add into float"),
    MultiplyAdd<3>(Opcode::kMulAddDst, "MulAddDst", "x * y + dst; half may add into float"),
    MultiplyAdd<3>(Opcode::kFusedMulAdd, "FusedMulAdd", "x * dst + y, rounded twice"),
    MultiplyAdd<3>(Opcode::kMulAddRelu, "MulAddRelu", "max(x * dst + y, 0), rounded twice"),
    Steps<false>(Opcode::kAddRelu, "AddRelu", "max(x + y, 0)", kReluTypes, BinaryOp::kAdd),
    Steps<false>(Opcode::kSubRelu, "SubRelu", "max(x - y, 0)", kReluTypes, BinaryOp::kSub),
    Steps<true>(Opcode::kMulCast, "MulCast", "x * y, cast to int8_t or uint8_t", {DType::kFloat16}, BinaryOp::kMul),
    Steps<true>(Opcode::kAddReluCast, "AddReluCast", "max(x + y, 0), cast to int8_t, or from float to half", kReluTypes,
                BinaryOp::kAdd),
    Steps<true>(Opcode::kSubReluCast, "SubReluCast", "max(x - y, 0), cast to int8_t, or from float to half", kReluTypes,
                BinaryOp::kSub),
    Steps<true>(Opcode::kAddDeqRelu, "AddDeqRelu", "max((x + y) * scale, 0), as half", {DType::kInt32}, BinaryOp::kAdd),
    Definition{Opcode::kCastDequant,
               "CastDequant",
               "x * scale + offset, as 8 bits in one half of each block",
               sizeof(VectorInstruction),
               {DType::kInt16},
               DecodeCastDequant,
               VisitCastDequant,
               EvaluateCastDequant},
};

}  // namespace

Compound CompoundOf(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  using Relu = Compound::Relu;
  Compound steps = {static_cast<BinaryOp>(plan.definition->variant),
                    vector.opcode == Opcode::kMulCast      ? Relu::kNone
                    : vector.opcode == Opcode::kAddDeqRelu ? Relu::kAfterCast
                                                           : Relu::kBeforeCast,
                    {vector.src0.type, vector.dst.type, Rounding::kNearestEven},
                    plan.rules()};
  // A sum on its way to 8 bits does not wrap first.
  steps.rules.saturate_integers |= vector.dst.type == DType::kInt8;
  return steps;
}

std::span<const Definition> CompoundFamily() { return kCompounds; }

}  // namespace ascsim::isa
