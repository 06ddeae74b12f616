// Each instruction is one struct, in the folder of its family. Execution, the checks and `explain` all derive from it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "isa/plan.h"
#include "numerics/function.h"

namespace ascsim::isa {

// `count` values in memory. Positions count bits, because int4 elements and compare results are less than a byte.
struct Elements {
  Space space;
  DType type;
  uint8_t width;
  uint64_t position;  // Eight times the address, plus the bit.
  uint32_t count = 1;
  int64_t stride = 0;

  static constexpr Elements At(const Operand& operand, uint64_t bit_offset, uint32_t count = 1) {
    const auto width = static_cast<uint8_t>(BitWidth(operand.type));
    return {operand.space, operand.type, width, operand.address * 8 + bit_offset, count, width};
  }
};

// One computed value, and every value in memory that feeds it.
struct Lane {
  Elements result;
  std::span<const Elements> sources;
  uint64_t group;  // Neighbouring lanes of one group, such as a repeat, all read before any of them writes.
  uint64_t index;  // For `evaluate`, in the instruction's own terms.
};

class LaneVisitor {
 public:
  virtual void Visit(const Lane& lane) = 0;

 protected:
  ~LaneVisitor() = default;
};

// The table of `ascsim reference` that lists an instruction.
enum class Section : uint8_t {
  kElementwise,
  kCompound,
  kCompare,
  kReduction,
  kRearrange,
  kRegister,
  kCopy,
  kCube,
  kScalar,
  kThreads,
  kControl
};

enum class Form : uint8_t {
  kOther,
  kLanewise,      // Lane i of the result depends only on lane i of each source.
  kHalfBlocks,    // As that, but the results of a block fill half of one.
  kReduction,     // Each run of lanes gives one result.
  kProduct,       // A product of matrices.
  kScalarAccess,  // One end is the kernel's own C++.
  kControl,       // It has no footprint.
};

struct Heading {
  Opcode opcode{};
  std::string_view name;
  std::string_view summary;  // One line for the API table.
};

// How an instruction's operands are arranged. Its family usually gives this.
struct Shape {
  Section section{};
  Form form = Form::kOther;
  uint8_t sources = 0;    // Of a lane-wise instruction.
  bool scalar = false;    // A scalar follows the sources.
  bool one_type = false;  // The result and the sources have the same type.
};

// A choice that an instruction makes from its data, so that a small change there can give quite another result.
enum class Decision : uint8_t {
  kNone,
  kCompares,
  kSelects,      // Between two sources, by a bit.
  kIndexes,      // It reads at an offset.
  kPacks,        // It keeps the lanes whose bits are set.
  kSteersLanes,  // Masks and indices in registers say which lanes it writes, and from where.
  kSorts,
  kFindsLargest,
  kFindsSmallest,
};

// What the machine and the observers need to know of an instruction's meaning.
struct Traits {
  bool zero_absorbs = false;    // An operand of zero decides the result alone, unless that is a float.
  bool ones_absorb = false;     // So does one with every bit set.
  bool cancels_itself = false;  // An integer with itself gives zero.
  bool one_copies = false;      // With a scalar of 1, the result is the source.
  bool bytewise = false;        // Each byte of the result depends only on that byte of the sources.
  bool may_accumulate = false;  // The device forwards a repeat's result to the next repeat's second source.
  bool synthetic = false;       // The device has no such instruction. It stands for steps inside a library call.
  bool orders_pipes = false;    // It changes nothing that a kernel can see.
  bool crosses_cores = false;
  Decision decision = Decision::kNone;
};

// What the decoder of a vector call looks at. The shape is its types, lanes, strides and mode, and the registers.
enum class Decoding : uint8_t { kEachTime, kByShape, kByShapeAndScalar };

// What is left of a vector call's work once its shape is known. It serves the calls whose operands overlap as the
// first's.
struct PreparedRun {
  std::function<void(const VectorInstruction&)> run;
  // How far past their active lanes `dst` and each source have to be in memory.
  std::array<uint32_t, 4> slack{};
};

// An instruction's struct, as data. It works through the plan's transfers, or through lanes, or not in memory at all.
struct Definition : Heading {
  uint32_t size = 0;  // Of its Operands.
  Shape shape;
  Traits traits;

  // Refuses what is illegal, updates the registers, and sets the pipe, the footprint and the behaviour.
  void (*decode)(Plan& plan) = nullptr;

  // Visits every result, in the device's order.
  void (*lanes)(const Plan& plan, LaneVisitor& visitor) = nullptr;

  // The scalar definition: a result's bits from the bits of its sources, in their order.
  uint64_t (*evaluate)(const Plan& plan, const Lane& lane, std::span<const uint64_t> values) = nullptr;

  // A quicker way to the same bytes. It returns false, having written nothing, for a case that it leaves to the lanes.
  // It is never given a stray plan.
  bool (*run_fast)(const Plan& plan) = nullptr;

  // Unless it is kEachTime, the decode cache may keep its plans. `run_fast` may then get the accesses of an earlier
  // call, and must learn from them only how the destination overlaps the sources.
  Decoding decoding = Decoding::kEachTime;

  // The one loop, if any, that computes the lanes of every call with this plan's types, mode and registers.
  num::WholeLoop (*cached_loop)(const Plan& plan) = nullptr;

  // For the decode cache, where that loop is not all. It may give nothing.
  PreparedRun (*prepare)(const Plan& plan) = nullptr;

  // What a trace shows after the name.
  std::string (*detail)(const Plan& plan) = nullptr;

  // What a lane computes, if that is one function of one type.
  const num::Function* function = nullptr;
};

// The arithmetic of a struct that spells it out. See elementwise.h.
template <class I>
inline constexpr num::Function kOwnFunction = [] {
  num::Function function = {I::kHeading.name, I::kShape.sources + (I::kShape.scalar ? 1 : 0)};
  if constexpr (requires { &I::Exact; }) function.exact = I::Exact;
  if constexpr (requires { &I::ExactInteger; }) function.exact_integer = I::ExactInteger;
  if constexpr (requires { I::kCourse; }) function.course = I::kCourse;
  if constexpr (requires { I::kTraits; }) function.bitwise = I::kTraits.bytewise;
  if constexpr (requires { I::kShifts; }) function.shifts = I::kShifts;
  if constexpr (requires { &I::SimdLoop; }) function.loop = I::SimdLoop;
  if constexpr (requires { &I::Result; }) {
    function.bits = I::Result;
  } else {
    function.bits = num::CorrectlyRounded<I::Exact>;
  }
  return function;
}();

// Every struct has Operands, kHeading, kShape and Decode. It leaves out the other members where they do not apply.
template <class I>
Definition Define() {
  Definition definition = {I::kHeading, sizeof(typename I::Operands), I::kShape, {}, I::Decode};
  if constexpr (requires { I::kTraits; }) definition.traits = I::kTraits;
  if constexpr (requires { &I::VisitLanes; }) {
    definition.lanes = I::VisitLanes;
    definition.evaluate = I::Evaluate;
  }
  if constexpr (requires { &I::RunFast; }) definition.run_fast = I::RunFast;
  if constexpr (requires { I::kDecoding; }) definition.decoding = I::kDecoding;
  if constexpr (requires { &I::CachedLoop; }) definition.cached_loop = I::CachedLoop;
  if constexpr (requires { &I::Prepare; }) definition.prepare = I::Prepare;
  if constexpr (requires { &I::Detail; }) definition.detail = I::Detail;
  if constexpr (requires { I::kOp; }) {
    definition.function = &num::FunctionOf(I::kOp);
  } else if constexpr (
      requires { &I::Exact; } || requires { &I::Result; }) {
    definition.function = &kOwnFunction<I>;
  }
  return definition;
}

// The Evaluate of an instruction that moves its last source. A lane without one is 0.
inline uint64_t EvaluateMove(const Plan& /*plan*/, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return values.empty() ? 0 : values.back();
}

// Replaces the plan with that of this instruction on the plan's chip. Throws Refusal.
void Decode(const Instruction& instruction, Plan& plan);

}  // namespace ascsim::isa
