#include "isa/definition.h"

#include <algorithm>
#include <vector>

#include "ascsim/dtype.h"
#include "isa/families.h"

namespace ascsim::isa {
namespace {

constexpr std::array kFamilies = {
    // The vector unit
    ElementwiseFamily,
    CastFamily,
    CompareFamily,
    ReduceFamily,
    LibraryStepFamily,
    CompoundFamily,
    GatherFamily,
    TransposeFamily,
    SortFamily,
    // Data movement
    DataCopyFamily,
    MultiCopyFamily,
    RegisterMoveFamily,
    // The Cube
    CubeLoadFamily,
    WindowLoadFamily,
    ImageLoadFamily,
    ProductFamily,
    FixpipeFamily,
    // The scalar unit
    ScalarFamily,
    ControlFamily,
};

const auto kByOpcode = [] {
  std::array<const Definition*, static_cast<size_t>(Opcode::kCount)> table{};
  for (const auto family : kFamilies) {
    for (const Definition& definition : family()) table[static_cast<size_t>(definition.opcode)] = &definition;
  }
  return table;
}();

// What was checked against the Ascend950's own sources. Its vector unit and its Cube are not A2's.
constexpr Opcode kCheckedFor950[] = {
    Opcode::kDataCopy,        Opcode::kDataCopyPad,  Opcode::kMultiCopy,     Opcode::kRefreshMultiCopy,
    Opcode::kCompactCopy,     Opcode::kSetLoopMode,  Opcode::kScalarLoad,    Opcode::kScalarStore,
    Opcode::kScalarReference, Opcode::kLoadUncached, Opcode::kStoreUncached, Opcode::kLoadTiling,
    Opcode::kFlushCache,      Opcode::kSetFlag,      Opcode::kWaitFlag,      Opcode::kPipeBarrier,
    Opcode::kDataBarrier,     Opcode::kSyncAll,      Opcode::kSetMask,       Opcode::kSetMaskMode,
    Opcode::kSetAtomicOp,     Opcode::kSetPadValue};

}  // namespace

std::string TypeSet::Names() const {
  std::vector<std::string_view> names;
  for (unsigned i = 0; i <= static_cast<unsigned>(DType::kFloat64); ++i) {
    if (Has(static_cast<DType>(i))) names.push_back(KernelName(static_cast<DType>(i)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

const Definition* Find(Opcode opcode) {
  return opcode < Opcode::kCount ? kByOpcode[static_cast<size_t>(opcode)] : nullptr;
}

void Decode(const Instruction& instruction, Plan& plan) {
  plan.Begin(instruction, Find(instruction.opcode));
  if (plan.definition == nullptr) {
    Refuse(Code::kUnsupported, "instruction {} is not modelled", static_cast<int>(instruction.opcode));
  }
  if (plan.soc->architecture != kArchitectureA2 && std::ranges::count(kCheckedFor950, instruction.opcode) == 0) {
    Refuse(Code::kUnsupported, "{} is not modelled on {}", plan.name(), plan.soc->name);
  }
  plan.definition->decode(plan);
}

void RequireType(const Plan& plan, DType type) {
  if (plan.definition->types.Has(type)) return;
  // Later chips have more types, which are not modelled.
  const bool certain = plan.soc->architecture == kArchitectureA2;
  Refuse(certain ? Code::kBadArgument : Code::kUnsupported, "{} of {} {} on {}; it takes {}", plan.name(),
         KernelName(type), certain ? "does not exist" : "is not modelled", plan.soc->name,
         plan.definition->types.Names());
}

}  // namespace ascsim::isa
