#include "isa/definition.h"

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
