// Instructions of several arithmetic steps.
#pragma once

#include "isa/vector/lanewise.h"

namespace ascsim::isa {

// src0 * src1 + src2, or src0 * scalar + src1. One of those operands is the destination again.
template <int kSources, bool kRelu>
struct MultiplyAdding {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {Section::kCompound, Form::kLanewise, kSources, kSources == 2};

  static void Decode(Plan& plan);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static num::WholeLoop CachedLoop(const Plan& plan);
  static constexpr auto VisitLanes = VisitLanewise<kSources>;
};

struct Axpy : MultiplyAdding<2, false> {
  static constexpr Heading kHeading = {Opcode::kAxpy, "Axpy", "x * scalar + dst; half may add into float"};
};

struct MulAddDst : MultiplyAdding<3, false> {
  static constexpr Heading kHeading = {Opcode::kMulAddDst, "MulAddDst", "x * y + dst; half may add into float"};
};

struct FusedMulAdd : MultiplyAdding<3, false> {
  static constexpr Heading kHeading = {Opcode::kFusedMulAdd, "FusedMulAdd", "x * dst + y"};
};

struct MulAddRelu : MultiplyAdding<3, true> {
  static constexpr Heading kHeading = {Opcode::kMulAddRelu, "MulAddRelu", "max(x * dst + y, 0)"};
};

enum class ReluStep : uint8_t { kNone, kBeforeCast, kAfterCast };

// `op` in the source type, then Relu, and a cast if the result has another type.
struct Steps {
  num::BinaryOp op;
  ReluStep relu;
};

void DecodeCompound(Plan& plan, Steps steps);
uint64_t EvaluateCompound(const Plan& plan, Steps given, std::span<const uint64_t> values);
bool RunCompound(const Plan& plan, Steps given);

template <num::BinaryOp kFirst, ReluStep kRelu>
struct Stepwise {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {Section::kCompound, Form::kLanewise, 2};

  static void Decode(Plan& plan) { DecodeCompound(plan, {kFirst, kRelu}); }
  static uint64_t Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
    return EvaluateCompound(plan, {kFirst, kRelu}, values);
  }
  static bool RunFast(const Plan& plan) { return RunCompound(plan, {kFirst, kRelu}); }
  static constexpr auto VisitLanes = VisitLanewise<2>;
};

struct AddRelu : Stepwise<num::BinaryOp::kAdd, ReluStep::kBeforeCast> {
  static constexpr Heading kHeading = {Opcode::kAddRelu, "AddRelu", "max(x + y, 0)"};
  static constexpr Traits kTraits = {.may_accumulate = true};
};

struct SubRelu : Stepwise<num::BinaryOp::kSub, ReluStep::kBeforeCast> {
  static constexpr Heading kHeading = {Opcode::kSubRelu, "SubRelu", "max(x - y, 0)"};
  static constexpr Traits kTraits = {.may_accumulate = true};
};

struct MulCast : Stepwise<num::BinaryOp::kMul, ReluStep::kNone> {
  static constexpr Heading kHeading = {Opcode::kMulCast, "MulCast", "x * y, cast to int8_t or uint8_t"};
  static constexpr Traits kTraits = {.zero_absorbs = true};
};

struct AddReluCast : Stepwise<num::BinaryOp::kAdd, ReluStep::kBeforeCast> {
  static constexpr Heading kHeading = {Opcode::kAddReluCast, "AddReluCast",
                                       "max(x + y, 0), cast to int8_t, or from float to half"};
};

struct SubReluCast : Stepwise<num::BinaryOp::kSub, ReluStep::kBeforeCast> {
  static constexpr Heading kHeading = {Opcode::kSubReluCast, "SubReluCast",
                                       "max(x - y, 0), cast to int8_t, or from float to half"};
};

struct AddDeqRelu : Stepwise<num::BinaryOp::kAdd, ReluStep::kAfterCast> {
  static constexpr Heading kHeading = {Opcode::kAddDeqRelu, "AddDeqRelu", "max((x + y) * scale, 0), as half"};
};

// The result may have another type than the sources.
template <uint8_t kSources, bool kScalar = false>
struct Converting {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {Section::kCompound, Form::kLanewise, kSources, kScalar};

  static void Decode(Plan& plan);
  static constexpr auto VisitLanes = VisitLanewise<kSources>;
};

struct ExpSub : Converting<2> {
  static constexpr Heading kHeading = {Opcode::kExpSub, "ExpSub", "Exp(x - y), in float"};

  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static num::WholeLoop CachedLoop(const Plan& plan);
};

struct MulsCast : Converting<1, true> {
  static constexpr Heading kHeading = {Opcode::kMulsCast, "MulsCast",
                                       "x * scalar, cast to half with ties away from zero"};

  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct ComplexAbs : Converting<1> {
  static constexpr Heading kHeading = {Opcode::kComplexAbs, "Abs of a complex number", "Sqrt(re * re + im * im)"};

  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct CastDequant {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Heading kHeading = {Opcode::kCastDequant, "CastDequant",
                                       "x * scale + offset, as 8 bits in one half of each block"};
  static constexpr Shape kShape = {Section::kCompound, Form::kHalfBlocks};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

}  // namespace ascsim::isa
