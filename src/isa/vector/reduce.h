// Reductions. `src0` is the source. The repeat stride of `dst` counts one repeat's results, and `src2`, if it is a
// register, gets the extreme of all repeats.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

// The lanes that give one result.
enum class Reach : uint8_t { kPair, kBlock, kRepeat };

struct Folding {
  num::BinaryOp op;
  Reach reach;
};

// Whether a lane of any instruction below is an index, and not a value.
inline bool IsIndexOfExtreme(const Lane& lane) { return (lane.index & 1) != 0; }

// Orders elements of any type: the extreme has the greatest rank.
__int128 RankAmongLanes(num::BinaryOp op, DType type, uint64_t bits);

void DecodeReduce(Plan& plan, Folding folding);
void VisitReduce(const Plan& plan, Folding folding, LaneVisitor& visitor);
uint64_t EvaluateReduce(const Plan& plan, Folding folding, const Lane& lane, std::span<const uint64_t> values);
bool RunReduce(const Plan& plan, Folding folding);
PreparedRun PrepareReduce(const Plan& plan, Folding folding);

template <num::BinaryOp kNode, Reach kReach>
struct Reducing {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = {.section = Section::kReduction, .form = Form::kReduction, .one_type = true};
  static constexpr Traits kTraits = {.decision = kNode == num::BinaryOp::kMax   ? Decision::kFindsLargest
                                                 : kNode == num::BinaryOp::kMin ? Decision::kFindsSmallest
                                                                                : Decision::kNone};

  static void Decode(Plan& plan) { DecodeReduce(plan, {kNode, kReach}); }
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor) { VisitReduce(plan, {kNode, kReach}, visitor); }
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) {
    return EvaluateReduce(plan, {kNode, kReach}, lane, values);
  }
  static bool RunFast(const Plan& plan) { return RunReduce(plan, {kNode, kReach}); }
  static PreparedRun Prepare(const Plan& plan) { return PrepareReduce(plan, {kNode, kReach}); }
};

struct PairReduceSum : Reducing<num::BinaryOp::kAdd, Reach::kPair> {
  static constexpr Heading kHeading = {Opcode::kPairReduceSum, "PairReduceSum", "The sum of each pair of neighbours"};
};

struct BlockReduceSum : Reducing<num::BinaryOp::kAdd, Reach::kBlock> {
  static constexpr Heading kHeading = {Opcode::kBlockReduceSum, "BlockReduceSum", "The sum of each block"};
};

struct BlockReduceMax : Reducing<num::BinaryOp::kMax, Reach::kBlock> {
  static constexpr Heading kHeading = {Opcode::kBlockReduceMax, "BlockReduceMax", "The largest element of each block"};
};

struct BlockReduceMin : Reducing<num::BinaryOp::kMin, Reach::kBlock> {
  static constexpr Heading kHeading = {Opcode::kBlockReduceMin, "BlockReduceMin", "The smallest element of each block"};
};

struct WholeReduceSum : Reducing<num::BinaryOp::kAdd, Reach::kRepeat> {
  static constexpr Heading kHeading = {Opcode::kWholeReduceSum, "WholeReduceSum", "The sum of each repeat"};
};

struct WholeReduceMax : Reducing<num::BinaryOp::kMax, Reach::kRepeat> {
  static constexpr Heading kHeading = {Opcode::kWholeReduceMax, "WholeReduceMax",
                                       "The largest element of each repeat, and its index"};
};

struct WholeReduceMin : Reducing<num::BinaryOp::kMin, Reach::kRepeat> {
  static constexpr Heading kHeading = {Opcode::kWholeReduceMin, "WholeReduceMin",
                                       "The smallest element of each repeat, and its index"};
};

struct ReduceSum {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Heading kHeading = {Opcode::kReduceSum, "ReduceSum", "The sums of the repeats, added in order"};
  static constexpr Shape kShape = {Section::kReduction, Form::kReduction};

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
  static PreparedRun Prepare(const Plan& plan);
};

// The extreme of all repeats and of the type's last finite value, and with kWithIndex where it is first found. A
// zero of either sign counts as found. `dst` gets the value, and then the index.
template <num::BinaryOp kNode>
struct FindingExtreme {
  using Operands = VectorInstruction;
  static constexpr Decoding kDecoding = Decoding::kByShape;
  static constexpr Shape kShape = Reducing<kNode, Reach::kRepeat>::kShape;
  static constexpr Traits kTraits = Reducing<kNode, Reach::kRepeat>::kTraits;

  static void Decode(Plan& plan);
  static void VisitLanes(const Plan& plan, LaneVisitor& visitor);
  static uint64_t Evaluate(const Plan& plan, const Lane& lane, std::span<const uint64_t> values);
  static bool RunFast(const Plan& plan);
};

struct ReduceMax : FindingExtreme<num::BinaryOp::kMax> {
  static constexpr Heading kHeading = {Opcode::kReduceMax, "ReduceMax in one pass",
                                       "The largest element of all repeats, and its index"};
};

struct ReduceMin : FindingExtreme<num::BinaryOp::kMin> {
  static constexpr Heading kHeading = {Opcode::kReduceMin, "ReduceMin in one pass",
                                       "The smallest element of all repeats, and its index"};
};

}  // namespace ascsim::isa
