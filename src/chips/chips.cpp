#include "chips/chips.h"

#include <strings.h>

#include <algorithm>

#include "ascsim/dtype.h"
#include "base/fail.h"
#include "chips/core_design.h"

namespace ascsim {
namespace chips {
namespace {

struct Registry {
  Registry() {
    for (CoreDesign& design : designs) {
      design.architecture.instructions = &design.instructions;
      design.architecture.library = &design.library;
      architectures.push_back(&design.architecture);
      for (const Soc& soc : design.socs) socs.emplace_back(soc).architecture = &design.architecture;
      for (const CoreDesign& other : designs) design.instructions.NoteOthers(other.instructions, other.socs[0].name);
      for (size_t i = 0; i < isa::kOpcodeCount; ++i) {
        const isa::Support* support = design.instructions.Find(static_cast<Opcode>(i));
        if (definitions[i] == nullptr && support != nullptr) definitions[i] = &support->definition;
      }
    }
  }

  std::array<CoreDesign, 2> designs = {a2::Design(), a950::Design()};
  std::vector<const Architecture*> architectures;
  std::vector<Soc> socs;
  std::array<const isa::Definition*, isa::kOpcodeCount> definitions{};
};

// Never freed: a kernel may still be running at exit.
const Registry& TheRegistry() {
  static const auto* const registry = new Registry;
  return *registry;
}

bool SameName(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

DeviceMacros MacrosOf(uint32_t architecture, uint32_t core) {
  return {{fmt::format("__NPU_ARCH__={}", architecture), fmt::format("__CCE_AICORE__={}", core)},
          {{{fmt::format("__DAV_C{}_CUBE__", core), "__DAV_CUBE__"},
            {fmt::format("__DAV_C{}_VEC__", core), "__DAV_VEC__"}}}};
}

std::span<const Architecture* const> Architectures() { return TheRegistry().architectures; }

const Costs& CostsOf(const Soc& soc) {
  const auto number = [](const CoreDesign& design) { return design.architecture.number; };
  return std::ranges::find(TheRegistry().designs, soc.architecture->number, number)->costs;
}

const isa::Definition& DefinitionOf(Opcode opcode) { return *TheRegistry().definitions[static_cast<size_t>(opcode)]; }

const Behaviour& EvidenceOf(Opcode opcode, DType from, DType to, isa::Variant variant) {
  const isa::Support& support = isa::InstructionsOf(FindSoc())[opcode];
  const isa::Signature* signature = support.Find(from, to);
  const Behaviour* evidence = signature == nullptr              ? nullptr
                              : variant == isa::Variant::kUsual ? signature->evidence
                                                                : support.EvidenceOf(variant);
  if (evidence == nullptr) Fail("{} computes no {} from {}", DefinitionOf(opcode).name, Name(to), Name(from));
  return *evidence;
}

const Behaviour& EvidenceOf(const num::Function& function, DType type) {
  for (const isa::Definition* definition : TheRegistry().definitions) {
    if (definition->function == &function) return EvidenceOf(definition->opcode, type, type);
  }
  Fail("no instruction computes {}", function.name);
}

}  // namespace chips

constinit const std::string_view kDefaultSoc = "Ascend910B1";

bool Architecture::Builds(std::string_view path) const {
  return std::ranges::none_of(foreign_marks, [&](const std::string& mark) { return path.find(mark) != path.npos; });
}

const std::vector<Soc>& KnownSocs() { return chips::TheRegistry().socs; }

const Soc& FindSoc(std::string_view name) {
  for (const chips::CoreDesign& design : chips::TheRegistry().designs) {
    for (const auto& [nickname, chip] : design.nicknames) {
      if (chips::SameName(name, nickname)) name = chip;
    }
  }
  std::vector<std::string_view> names;
  for (const Soc& soc : KnownSocs()) {
    for (const std::string* known : {&soc.name, &soc.family, &soc.architecture->target}) {
      if (chips::SameName(name, *known)) return soc;
    }
    names.push_back(soc.name);
  }
  Fail("unknown chip '{}'; the chips are {}", name, fmt::join(names, ", "));
}

}  // namespace ascsim
