// Element-wise instructions that flush subnormals. Their mode is a Precision.
#pragma once

#include "isa/vector/elementwise.h"

namespace ascsim::isa {

// Refuses a precision that the operation or the type lacks, and sets the evidence of the others.
void DecodePrecision(Plan& plan, num::FlushingOp op);

template <num::FlushingOp kWhich, class Base = Unary>
struct Flushing : Base {
  static constexpr auto kOp = kWhich;

  static void Decode(Plan& plan) {
    Base::Decode(plan);
    if (plan.As<VectorInstruction>().mode != 0) DecodePrecision(plan, kOp);
  }
  static uint64_t Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
    return Base::EvaluateAs(FunctionOf(plan), plan, values);
  }
  static bool RunFast(const Plan& plan) { return Base::RunAs(FunctionOf(plan), plan); }
  static num::WholeLoop CachedLoop(const Plan& plan) {
    return num::WholeLoopOf(FunctionOf(plan), plan.As<VectorInstruction>().dst.type, plan.rules());
  }

 private:
  static const num::Function& FunctionOf(const Plan& plan) {
    return num::FunctionOf(kOp, static_cast<Precision>(plan.As<VectorInstruction>().mode));
  }
};

struct FlushingExp : Flushing<num::FlushingOp::kExp> {
  static constexpr Heading kHeading = Exp::kHeading;
};

struct FlushingLn : Flushing<num::FlushingOp::kLn> {
  static constexpr Heading kHeading = Ln::kHeading;
};

struct Log2 : Flushing<num::FlushingOp::kLog2> {
  static constexpr Heading kHeading = {Opcode::kLog2, "Reg::Log2", "Ln(x) / ln 2, in float"};
};

struct Log10 : Flushing<num::FlushingOp::kLog10> {
  static constexpr Heading kHeading = {Opcode::kLog10, "Reg::Log10", "Ln(x) / ln 10, in float"};
};

struct FlushingSqrt : Flushing<num::FlushingOp::kSqrt> {
  static constexpr Heading kHeading = Sqrt::kHeading;
};

struct FlushingRsqrt : Flushing<num::FlushingOp::kRsqrt> {
  static constexpr Heading kHeading = {Opcode::kRsqrt, "Rsqrt", "1 / Sqrt(x), rounded twice"};
};

struct FlushingReciprocal : Flushing<num::FlushingOp::kReciprocal> {
  static constexpr Heading kHeading = {Opcode::kReciprocal, "Reciprocal", "1 / x"};
};

struct FlushingDiv : Flushing<num::FlushingOp::kDiv, Binary> {
  static constexpr Heading kHeading = Div::kHeading;
};

}  // namespace ascsim::isa
