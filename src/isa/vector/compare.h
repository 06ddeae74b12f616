// Comparisons, which give one bit for each lane, and selection by such bits.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

template <int kSources>
struct Comparing {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {.section = Section::kCompare, .scalar = kSources == 1};
  static constexpr Traits kTraits = {.decision = Decision::kCompares};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct Compare : Comparing<2> {
  static constexpr Heading kHeading = {Opcode::kCompare, "Compare",
                                       "One bit for each pair of elements; int32_t has only EQ"};
};

struct CompareScalar : Comparing<1> {
  static constexpr Heading kHeading = {Opcode::kCompareScalar, "CompareScalar",
                                       "One bit for each element and a scalar; int32_t has only EQ"};
};

struct CompareToRegister : Comparing<2> {
  static constexpr Heading kHeading = {Opcode::kCompareToRegister, "Compare into the register",
                                       "The bits of one repeat, for Select"};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static bool RunFast(const Plan& plan);
};

template <int kSources>
struct Selecting {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {.section = Section::kCompare, .scalar = kSources == 1, .one_type = true};
  static constexpr Traits kTraits = {.decision = Decision::kSelects};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct Select : Selecting<2> {
  static constexpr Heading kHeading = {Opcode::kSelect, "Select", "x where a bit is set, and y elsewhere"};
};

struct SelectScalar : Selecting<1> {
  static constexpr Heading kHeading = {Opcode::kSelectScalar, "Select with a scalar",
                                       "x where a bit is set, and the scalar elsewhere"};
};

}  // namespace ascsim::isa
