#include "compile/dialect.h"

#include <algorithm>

#include "ascsim/compile.h"
#include "ascsim/dtype.h"
#include "base/fail.h"
#include "isa/instruction_set.h"

namespace ascsim::compile {
namespace {

constexpr size_t kMostErrorsShown = 20;

struct DialectRule {
  Construct construct;
  std::string_view text;  // {0} and {1} are the subject and the object of the use.
  std::string_view help;
  bool ScalarUnit::*allowed_by = nullptr;  // Null if no chip allows it.
  bool splits_passes = false;              // Whether it needs the host and the device to share code or variables.
  bool device_refuses = true;
};

constexpr DialectRule kDialectRules[] = {
    {Construct::kHostFunction, "device code calls the host function {0}", "mark it __aicore__"},
    {Construct::kStandardLibrary, "device code uses {0}, but a device has no standard library",
     "use a call of Ascend C or of AscendC::Std, or write an __aicore__ function"},
    {Construct::kStandardExtreme, "device code uses {0}, but a device has no standard library",
     "leave out std::, or use a call of AscendC::Std", &ScalarUnit::has_standard_extremes},
    {Construct::kHostVariable, "device code uses the host's variable {0}",
     "make it constexpr, pass it as an argument, or declare it __BLOCK_LOCAL__", nullptr, true},
    {Construct::kRunTimeInitializer, "device code uses {0}, which gets its value when the host program starts",
     "make it constexpr, or pass it as an argument", nullptr, true},
    // The vendor's operators have these. In a program, we run no initialiser of the device's code.
    {Construct::kReinterpretedConstant, "device code uses {0}, which gets its value when the host program starts",
     "make it constexpr, with __builtin_bit_cast", nullptr, true, false},
    {Construct::kDeviceCallOnHost, "host code calls the device function {0}",
     "mark it __host_aicore__, or launch a __global__ function", nullptr, true},
    {Construct::kEntryResult, "the kernel {0} returns a value", "return void, and write the result to GM"},
    {Construct::kEntryMember, "the kernel {0} is a member of a class", "make it a free function"},
    {Construct::kEntryParameter, "a kernel cannot take a parameter of the type {0}",
     "pass a number, a plain struct, or a pointer into GM"},
    {Construct::kDouble, "device code {0}, but this chip has no double arithmetic",
     "use float, and write each literal with an f, as in 0.5f", &ScalarUnit::has_double},
    {Construct::kUnsignedCast, "this chip cannot cast {0} to {1}",
     "cast through a signed integer, as in static_cast<{1}>(static_cast<int64_t>(x))", &ScalarUnit::casts_unsigned},
    {Construct::kBfloat16Conversion, "this chip cannot convert {0} to {1} with a cast",
     "call ToFloat or ToBfloat16, and compute in float", &ScalarUnit::converts_bfloat16},
    {Construct::kHalfArithmetic, "this chip has no scalar {0} for half", "cast the operands to float",
     &ScalarUnit::computes_half},
    {Construct::kAddressSpace, "a {0} pointer becomes {1}, which drops its address space",
     "write {0} in that type too, or copy the data"},
    {Construct::kCubeMemoryAccess, "scalar code cannot read or write {0} memory", "copy the data to GM or UB first"},
    {Construct::kStackFrame, "with {0}, this function's variables take {1} bytes, but a stack frame holds 32768",
     "keep the array in UB or GM"},
    {Construct::kVirtual, "{0} has a virtual function or base, which device code cannot have",
     "choose the code with a template argument"},
    {Construct::kRecursion, "device code calls {0} recursively", "use a loop"},
    {Construct::kHeap, "device code uses {0}, but a device has no heap", "use a local array, or a buffer in UB"},
    {Construct::kTypeInformation, "device code uses {0}, but a device keeps no types at run time",
     "choose the code with a template argument"},
    {Construct::kException, "device code uses {0}, but a device has no exceptions", "call Trap, or return early"},
};

// The vendor's headers assert the types of these as they compile. Those of other calls are checked when they run.
constexpr std::string_view kTypedCalls[] = {"Abs",
                                            "Add",
                                            "AddRelu",
                                            "Adds",
                                            "BlockReduceMax",
                                            "BlockReduceMin",
                                            "BlockReduceSum",
                                            "Div",
                                            "Duplicate",
                                            "Exp",
                                            "FusedMulAdd",
                                            "LeakyRelu",
                                            "Ln",
                                            "Max",
                                            "Maxs",
                                            "Min",
                                            "Mins",
                                            "Mul",
                                            "Muls",
                                            "Not",
                                            "PairReduceSum",
                                            "Reciprocal",
                                            "Relu",
                                            "Rsqrt",
                                            "ShiftLeft",
                                            "Sqrt",
                                            "Sub",
                                            "SubRelu"};

const isa::Support* SupportOf(const Soc& soc, std::string_view name) {
  for (size_t opcode = 0; opcode < isa::kOpcodeCount; ++opcode) {
    const isa::Support* support = isa::InstructionsOf(soc).Find(static_cast<Opcode>(opcode));
    if (support != nullptr && support->definition.name == name) return support;
  }
  return nullptr;
}

bool IsPipe(int64_t value, Pipe pipe) { return value == static_cast<int64_t>(pipe); }

}  // namespace

void DialectCheck::Add(const DeviceCode& code) {
  for (const Use& use : code.uses) Add(use);
  for (const ApiCall& call : code.calls) Add(call);
}

void DialectCheck::Add(const Use& use) {
  const DialectRule& rule = *std::ranges::find(kDialectRules, use.construct, &DialectRule::construct);
  if (rule.allowed_by != nullptr && soc_.architecture->scalar_unit.*rule.allowed_by) return;
  if (allowed_.contains(use.construct)) return;
  const bool cannot_work = rule.splits_passes && has_host_;
  const bool is_breach = cannot_work || (strict_ && rule.device_refuses);
  if (!is_breach || !reported_.emplace(use.place, use.construct).second) return;
  can_be_waived_ &= !cannot_work;
  breaches_.insert({use.place, fmt::format(fmt::runtime(rule.text), use.subject, use.object),
                    fmt::format(fmt::runtime(rule.help), use.subject, use.object)});
}

void DialectCheck::Add(const ApiCall& call) {
  if (!strict_) return;
  const std::vector<int64_t>& constants = call.constants;
  if ((call.name == "PipeBarrier" || call.name == "pipe_barrier") && !constants.empty() &&
      IsPipe(constants[0], Pipe::kScalar)) {
    breaches_.insert({call.place, call.name + " does not take PIPE_S",
                      "remove it, as the scalar pipe keeps its own order, or name PIPE_ALL"});
  }
  if (call.element_type.empty() || std::ranges::count(kTypedCalls, call.name) == 0) return;
  // What a partly modelled chip lacks here, it may have on a device.
  const isa::Support* support = isa::InstructionsOf(soc_).is_complete() ? SupportOf(soc_, call.name) : nullptr;
  const DType type = ParseDType(call.element_type);
  if (support == nullptr || support->SourceTypes().Has(type)) return;
  std::vector<std::string_view> taken;
  for (const DType other : ElementTypes()) {
    if (support->SourceTypes().Has(other)) taken.push_back(KernelName(other));
  }
  breaches_.insert(
      {call.place, fmt::format("{} does not take {} on {}", call.name, KernelName(type), soc_.family),
       fmt::format("Cast to one of {}, or leave the call out with `if constexpr`", fmt::join(taken, ", "))});
}

void DialectCheck::Finish(const std::string& source) const {
  if (breaches_.empty()) return;
  std::string report = fmt::format("{} would not compile for {}:", source, soc_.family);
  size_t shown = 0;
  for (const auto& [place, text, help] : breaches_) {
    if (shown++ == kMostErrorsShown) break;
    report += fmt::format("\n{}:{}: error: {} [dialect]\nhelp: {}", place.file, place.line, text, help);
  }
  if (breaches_.size() > kMostErrorsShown)
    report += fmt::format("\n... and {} more", breaches_.size() - kMostErrorsShown);
  if (can_be_waived_) report += "\nTo run it on ascsim all the same, give --dialect off.";
  throw CompileError(report);
}

}  // namespace ascsim::compile
