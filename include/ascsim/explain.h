// How one element was computed. ascsim/inspect.h asks that of a case.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/launch.h"
#include "ascsim/precision.h"
#include "ascsim/tensor.h"

namespace ascsim {

struct TypedBits {
  DType type = DType::kOpaque;
  uint64_t bits = 0;
};

// A value that the kernel's C++ read from memory, with GetValue or the like.
struct ScalarRead {
  SourceLine where;
  std::string call;
  uint64_t number = 0;  // Of the instruction.
  size_t step = 0;      // The value that it read.
};

// An instruction that has a part in the chain.
struct ChainInstruction {
  std::string name;
  SourceLine where;
  std::string core;       // Such as "block 3", or "block 3, thread 5".
  uint64_t number = 0;    // Counts the core's instructions from 1, as diagnostics and traces do.
  std::string behaviour;  // Empty for an instruction that does no arithmetic.
  Evidence evidence = Evidence::kDocumented;

  // The chain is cut at a scalar, because the kernel's own C++ made it. `reads` are the core's last before the
  // instruction, the latest first.
  std::optional<TypedBits> scalar;
  std::vector<ScalarRead> reads;
};

// One value in memory.
struct ChainStep {
  enum class Kind : uint8_t {
    kComputed,
    kCopied,
    kReinterpreted,  // Bits of values of another type or size.
    // The rest are leaves.
    kInput,         // It was in GM before the launch.
    kScalar,        // SetValue stored it, or an instruction filled memory with it.
    kPointerWrite,  // The kernel's C++ wrote it through a pointer or a reference.
    kUndefined,     // Nothing wrote it, or an instruction left unspecified bytes.
    kNotFollowed,   // The chain is past ExplainOptions::most_steps, or this is a read that was not to be followed.
  };

  Kind kind = Kind::kNotFollowed;
  uint8_t width = 0;  // In bits. Less than the type's for a compare result.
  TypedBits value;
  std::string memory;   // A GM allocation's name, or "UB" and the like.
  uint64_t offset = 0;  // In bits.
  std::string place;    // For a person: "x[3,17]" or "UB+4096".
  std::optional<size_t> instruction;
  std::vector<size_t> operands;  // Later entries of Explanation::steps.

  // For kComputed.
  uint32_t operations = 0;  // Roundings and other arithmetic inside it, such as the additions of a sum.
  std::optional<Rounding> rounding;
  std::optional<double> error_ulps;  // The result minus the exact result for these operands, if both are finite.
  LossSet losses;
};

// Such as "computed" or "pointer write".
std::string_view Name(ChainStep::Kind kind);

// One piece of the arithmetic inside a step.
struct InnerOperation {
  std::string name;
  std::vector<TypedBits> operands;
  TypedBits result;
  std::optional<double> error_ulps;
  LossSet losses;
};

namespace trace {
class Recipe;
}

struct Explanation {
  std::vector<ChainStep> steps;  // The element comes first, and each value before its operands.
  std::vector<ChainInstruction> instructions;
  std::vector<std::string> notes;
  std::shared_ptr<trace::Recipe> recipe;
  std::string encoding;  // Of the source lines that a report quotes. Empty is UTF-8.

  std::vector<InnerOperation> OperationsOf(size_t step) const;

  // The element again, by the instructions' definitions alone, from the bits that `leaf` gives for each leaf.
  uint64_t Evaluate(const std::function<uint64_t(const ChainStep&)>& leaf) const;
};

struct ExplainOptions {
  bool follow_reads = false;      // Also explain what GetValue read before each scalar.
  size_t most_steps = 1'000'000;  // The earliest part of a longer chain is not followed.
};

// Which steps a report shows. Steps are numbered from 1 there.
struct ChainView {
  std::vector<size_t> open;  // Show these steps, with every operand and inner operation.
  size_t most_steps = 40;    // Of the others, the nearest to the element. A step with many operands is summarised.
  bool all = false;
};

std::string Format(const Explanation& explanation, const ChainView& view = {});
std::string FormatJson(const Explanation& explanation);

// How to read the GM allocation of this name.
struct TensorLayout {
  std::string name;
  DType dtype = DType::kOpaque;
  Shape shape;
  std::string in_place;  // The allocation, if that has another name.
};

// Runs the kernel twice on the serial schedule, and leaves GM as one run does. `element` is such as "y[3,17]", and
// names one of `tensors`. Throws Error for a bad name or index, and for an element that nothing wrote; throws
// KernelFault after a fatal finding.
Explanation ExplainLaunch(LaunchConfig config, const std::function<void()>& kernel, std::vector<TensorLayout> tensors,
                          std::string_view element, const ExplainOptions& options = {});

}  // namespace ascsim
