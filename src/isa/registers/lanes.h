// The instructions that only registers have, apart from moves. Their lanes have no gaps, and `lanes` is a count.
//
// A mask has a byte for each of its bits. As an operand, its block stride is the bytes from one lane to the next.
#pragma once

#include "isa/control.h"
#include "isa/definition.h"

namespace ascsim::isa {

struct OnRegisters {
  using Operands = VectorInstruction;
  static constexpr Shape kShape = {Section::kRegister};
};

// `dst` has as many bytes as there are lanes.
struct NewRegister : OnRegisters {
  static constexpr Heading kHeading = {Opcode::kNewRegister, "An unwritten register",
                                       "Stands for what a register holds before it is written"};
  static constexpr Traits kTraits = {.synthetic = true};
  static void Decode(Plan& plan);
};

// `src2` is the mask. Without `src1`, the other lanes get the scalar.
struct SelectLanes : OnRegisters {
  static constexpr Heading kHeading = {Opcode::kSelectLanes, "Reg::Select",
                                       "Chooses each lane by a mask; other calls apply their masks so"};
  static constexpr Traits kTraits = {.decision = Decision::kSelects};
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

// A result is 1 or 0, in an integer that is as wide as a lane of the mask. `mode` is a Comparison.
template <int kSources>
struct ComparingLanes : OnRegisters {
  static constexpr Traits kTraits = {.decision = Decision::kCompares};
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct CompareLanes : ComparingLanes<2> {
  static constexpr Heading kHeading = {Opcode::kCompareLanes, "Reg::Compare",
                                       "Compares into a mask; NaN is unequal to all"};
};

struct CompareLanesScalar : ComparingLanes<1> {
  static constexpr Heading kHeading = {Opcode::kCompareLanesScalar, "Reg::Compares",
                                       "Compares with a scalar, into a mask"};
};

// A lane gets the number of lanes before it, or with a `mode` of 1 after it. With the mask `src2`, only those that are
// on count. Integers start at the scalar.
struct CountLanes : OnRegisters {
  static constexpr Heading kHeading = {Opcode::kCountLanes, "Reg::Arange", "Numbers the lanes, or those that are on"};
  static constexpr Traits kTraits = {.decision = Decision::kSteersLanes};
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

// Counts the bytes of `src0` that the mask `src2` has on. The scalar is the value of the first bin, and with a `mode`
// of 1 a bin also counts all smaller values.
struct Histogram : OnRegisters {
  static constexpr Heading kHeading = {Opcode::kHistogram, "Reg::Histograms", "Counts the bytes of each value"};
  static constexpr Traits kTraits = {.decision = Decision::kSteersLanes};
  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

// value and mode: the accesses before it and after it, as in reg::Barrier.
struct LocalMemBar : Controlling {
  static constexpr Heading kHeading = {Opcode::kLocalMemBar, "LocalMemBar",
                                       "Orders the loads and stores of a vector function"};
};

}  // namespace ascsim::isa
