// Vector instructions whose operands all have one type.
#include "ascsim/dtype.h"
#include "isa/families.h"
#include "isa/vector/lanewise.h"

namespace ascsim::isa {
namespace {

using num::BinaryOp;
using num::UnaryOp;

constexpr TypeSet kLogicTypes = {DType::kInt16, DType::kUint16};
constexpr TypeSet kShiftTypes = {DType::kInt16, DType::kUint16, DType::kInt32, DType::kUint32};

template <typename Op, int kSources>
void DecodeElementwise(Plan& plan) {
  const DType type = plan.As<VectorInstruction>().dst.type;
  RequireType(plan, type);
  DecodeLanewise<kSources>(plan);
  if (std::is_same_v<Op, BinaryOp> && kSources == 1) plan.scalar = {type, plan.As<VectorInstruction>().scalar};
  plan.behaviour = &num::BehaviourOf(static_cast<Op>(plan.definition->variant), type, plan.rules());
}

void DecodeShift(Plan& plan) {
  DecodeElementwise<BinaryOp, 1>(plan);
  const auto& vector = plan.As<VectorInstruction>();
  plan.RequireRange("the distance", static_cast<int64_t>(vector.scalar), 0, BitWidth(vector.dst.type));
}

void DecodeDuplicate(Plan& plan) {
  const auto& fill = plan.As<VectorInstruction>();
  RequireType(plan, fill.dst.type);
  DecodeLanewise<0>(plan);
  plan.scalar = {fill.dst.type, fill.scalar};
}

uint64_t EvaluateUnary(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  return num::Apply(static_cast<UnaryOp>(plan.definition->variant), lane.result.type, values[0], plan.rules());
}

uint64_t EvaluateBinary(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
  const uint64_t second = values.size() > 1 ? values[1] : plan.As<VectorInstruction>().scalar;
  return num::Apply(static_cast<BinaryOp>(plan.definition->variant), lane.result.type, values[0], second, plan.rules());
}

uint64_t EvaluateDuplicate(const Plan& plan, const Lane&, std::span<const uint64_t>) {
  return plan.As<VectorInstruction>().scalar;
}

constexpr Definition Unary(Opcode opcode, std::string_view name, std::string_view summary, TypeSet types, UnaryOp op) {
  return {opcode,
          name,
          summary,
          sizeof(VectorInstruction),
          types,
          DecodeElementwise<UnaryOp, 1>,
          VisitLanewise<1>,
          EvaluateUnary,
          static_cast<uint8_t>(op)};
}

// With one source, the second operand is the scalar.
template <int kSources>
constexpr Definition Binary(Opcode opcode, std::string_view name, std::string_view summary, TypeSet types, BinaryOp op,
                            void (*decode)(Plan&) = DecodeElementwise<BinaryOp, kSources>) {
  return {opcode,
          name,
          summary,
          sizeof(VectorInstruction),
          types,
          decode,
          VisitLanewise<kSources>,
          EvaluateBinary,
          static_cast<uint8_t>(op)};
}

constexpr std::array kElementwise = {
    Unary(Opcode::kAbs, "Abs", "Absolute value", kFloatTypes, UnaryOp::kAbs),
    Unary(Opcode::kRelu, "Relu", "max(x, 0)", {DType::kFloat16, DType::kFloat32, DType::kInt32}, UnaryOp::kRelu),
    Unary(Opcode::kExp, "Exp", "e to the power x", kFloatTypes, UnaryOp::kExp),
    Unary(Opcode::kLn, "Ln", "Natural logarithm", kFloatTypes, UnaryOp::kLn),
    Unary(Opcode::kSqrt, "Sqrt", "Square root", kFloatTypes, UnaryOp::kSqrt),
    Unary(Opcode::kRsqrt, "Rsqrt", "8-bit estimate of 1 / sqrt(x)", kFloatTypes, UnaryOp::kRsqrt),
    Unary(Opcode::kReciprocal, "Reciprocal", "8-bit estimate of 1 / x", kFloatTypes, UnaryOp::kReciprocal),
    Unary(Opcode::kNot, "Not", "Bitwise not", kLogicTypes, UnaryOp::kNot),
    Binary<2>(Opcode::kAdd, "Add", "x + y", kArithmeticTypes, BinaryOp::kAdd),
    Binary<2>(Opcode::kSub, "Sub", "x - y", kArithmeticTypes, BinaryOp::kSub),
    Binary<2>(Opcode::kMul, "Mul", "x * y", kArithmeticTypes, BinaryOp::kMul),
    Binary<2>(Opcode::kDiv, "Div", "x / y", kFloatTypes, BinaryOp::kDiv),
    Binary<2>(Opcode::kMax, "Max", "The larger value; NaN wins", kArithmeticTypes, BinaryOp::kMax),
    Binary<2>(Opcode::kMin, "Min", "The smaller value; NaN wins", kArithmeticTypes, BinaryOp::kMin),
    Binary<2>(Opcode::kAnd, "And", "Bitwise and", kLogicTypes, BinaryOp::kAnd),
    Binary<2>(Opcode::kOr, "Or", "Bitwise or", kLogicTypes, BinaryOp::kOr),
    Binary<1>(Opcode::kAdds, "Adds", "x + scalar", kArithmeticTypes, BinaryOp::kAdd),
    Binary<1>(Opcode::kMuls, "Muls", "x * scalar", kArithmeticTypes, BinaryOp::kMul),
    Binary<1>(Opcode::kMaxs, "Maxs", "max(x, scalar)", kArithmeticTypes, BinaryOp::kMax),
    Binary<1>(Opcode::kMins, "Mins", "min(x, scalar)", kArithmeticTypes, BinaryOp::kMin),
    Binary<1>(Opcode::kLeakyRelu, "LeakyRelu", "x, times the scalar if negative", kFloatTypes, BinaryOp::kLeakyRelu),
    Binary<1>(Opcode::kShiftLeft, "ShiftLeft", "Left shift of all the bits", kShiftTypes, BinaryOp::kShiftLeft,
              DecodeShift),
    Binary<1>(Opcode::kShiftRight, "ShiftRight", "Right shift", kShiftTypes, BinaryOp::kShiftRight, DecodeShift),
    Binary<1>(Opcode::kShiftRightRounded, "ShiftRight with rounding", "Right shift, plus the last bit shifted out",
              {DType::kInt16, DType::kInt32}, BinaryOp::kShiftRightRounded, DecodeShift),
    Definition{Opcode::kDuplicate,
               "Duplicate",
               "Fills with a scalar",
               sizeof(VectorInstruction),
               {DType::kInt16, DType::kUint16, DType::kInt32, DType::kUint32, DType::kFloat16, DType::kBfloat16,
                DType::kFloat32},
               DecodeDuplicate,
               VisitLanewise<0>,
               EvaluateDuplicate},
};

}  // namespace

std::span<const Definition> ElementwiseFamily() { return kElementwise; }

}  // namespace ascsim::isa
