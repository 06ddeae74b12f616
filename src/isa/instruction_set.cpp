#include "isa/instruction_set.h"

#include <algorithm>

#include "ascsim/dtype.h"
#include "base/names.h"

namespace ascsim::isa {
namespace {

[[noreturn]] void RefuseAsLacking(const Soc& soc, std::string_view what, std::string_view instead) {
  const bool is_complete = InstructionsOf(soc).is_complete();
  Refuse(is_complete ? Code::kBadArgument : Code::kUnsupported, "{} {} on {}{}{}", what,
         is_complete ? "does not exist" : "is not modelled", soc.name, instead.empty() ? "" : "; ", instead);
}

[[noreturn, gnu::noinline]] void RefuseType(const Plan& plan, DType type) {
  RefuseAsLacking(*plan.soc, fmt::format("{} of {}", plan.name(), KernelName(type)),
                  "it takes " + plan.support->SourceTypes().Names());
}

[[noreturn, gnu::noinline]] void RefuseTypes(const Plan& plan, DType source, DType result) {
  TypeSet results;
  for (const Signature& signature : plan.support->signatures) {
    if (signature.from.Has(source)) results = results | (signature.to.empty() ? TypeSet{source} : signature.to);
  }
  if (results.empty() && source == result) RefuseType(plan, source);
  RefuseAsLacking(*plan.soc, fmt::format("{} from {} to {}", plan.name(), KernelName(source), KernelName(result)),
                  results.empty() ? "it takes " + plan.support->SourceTypes().Names()
                                  : fmt::format("from {} it gives {}", KernelName(source), results.Names()));
}

[[noreturn, gnu::noinline]] void RefuseRoute(const Plan& plan, Space from, Space to) {
  Refuse(Code::kBadArgument, "{} has no path from {} to {}", plan.name(), Name(from), Name(to));
}

[[noreturn, gnu::noinline]] void RefuseInstruction(const Instruction& instruction, Plan& plan) {
  plan.Begin(instruction, nullptr);
  InstructionsOf(*plan.soc).RefuseAbsent(instruction.opcode, *plan.soc);
}

std::string_view Describe(Variant variant) {
  switch (variant) {
    case Variant::kUsual: break;
    case Variant::kScaled: return "with a scale";
    case Variant::kUnclamped: return "without clamping";
    case Variant::kToIntegral: return "to a whole number";
    case Variant::kUnderMask: return "under a mask";
    case Variant::kHf32: return "in the HF32 mode";
    case Variant::kOnlyRelu: return "with ReLU";
    case Variant::kWithSubnormals: return "with subnormals";
    case Variant::kCorrectlyRounded: return "within 0 ULP";
    case Variant::kAtomicFloatSum:
    case Variant::kExactAtomic: return "in the atomic mode";
  }
  return "in its usual form";
}

}  // namespace

std::string Signature::RoundingNames() const {
  std::vector<std::string_view> names;
  for (int mode = 0; mode <= static_cast<int>(Rounding::kHybrid); ++mode) {
    if (Takes(static_cast<Rounding>(mode))) names.push_back(Name(static_cast<Rounding>(mode)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

const Signature* Support::Find(DType source, DType result) const {
  const size_t first = first_signature[static_cast<size_t>(source)];
  if (first == 0) return nullptr;
  for (const Signature& signature : std::span(signatures).subspan(first - 1)) {
    if (signature.Matches(source, result)) return &signature;
  }
  return nullptr;
}

const Behaviour* Support::EvidenceOf(Variant variant) const {
  const auto found = std::ranges::find(variants, variant, &VariantEvidence::variant);
  return found != variants.end() ? found->evidence : nullptr;
}

TypeSet Support::SourceTypes() const {
  TypeSet types;
  for (const Signature& signature : signatures) types = types | signature.from;
  return types;
}

void InstructionSet::AddRow(Support row) {
  for (size_t i = row.signatures.size(); i > 0; --i) {
    for (const DType type : row.signatures[i - 1].from.Members()) row.first_signature[static_cast<size_t>(type)] = i;
  }
  const auto index = static_cast<size_t>(row.definition.opcode);
  rows_[index] = std::move(row);
}

void InstructionSet::NoteOthers(const InstructionSet& other, std::string_view its_chip) {
  for (size_t i = 0; i < kOpcodeCount; ++i) {
    if (absent_[i].name.empty()) absent_[i] = {other.rows_[i].definition.name, its_chip};
  }
}

void InstructionSet::RefuseAbsent(Opcode opcode, const Soc& soc) const {
  const auto index = static_cast<size_t>(opcode);
  if (index >= kOpcodeCount || absent_[index].name.empty()) {
    Refuse(Code::kUnsupported, "instruction {} is not modelled", index);
  }
  RefuseAsLacking(soc, absent_[index].name, is_complete() ? fmt::format("it needs the {}", absent_[index].chip) : "");
}

void Decode(const Instruction& instruction, Plan& plan) {
  const Support* support = InstructionsOf(*plan.soc).Find(instruction.opcode);
  if (support == nullptr) RefuseInstruction(instruction, plan);
  plan.Begin(instruction, &support->definition);
  plan.support = support;
  support->definition.decode(plan);
}

void RequireType(Plan& plan, DType type) {
  const size_t first = plan.support->first_signature[static_cast<size_t>(type)];
  if (first == 0) RefuseType(plan, type);
  plan.behaviour = plan.support->signatures[first - 1].evidence;
}

const Signature& RequireTypes(Plan& plan, DType source, DType result) {
  const Signature* signature = plan.support->Find(source, result);
  if (signature == nullptr) RefuseTypes(plan, source, result);
  plan.behaviour = signature->evidence;
  return *signature;
}

const Behaviour& RequireVariant(const Plan& plan, Variant variant) {
  const Behaviour* evidence = plan.support->EvidenceOf(variant);
  if (evidence == nullptr) RefuseAsLacking(*plan.soc, fmt::format("{} {}", plan.name(), Describe(variant)), "");
  return *evidence;
}

Pipe RequireRoute(const Plan& plan, const Operand& dst, const Operand& src) {
  for (const Route& route : plan.support->routes) {
    if (route.from == src.space && route.to == dst.space) return route.pipe;
  }
  RefuseRoute(plan, src.space, dst.space);
}

}  // namespace ascsim::isa
