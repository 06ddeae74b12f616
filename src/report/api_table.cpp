// The page that `ascsim reference` prints. All of it comes from the instructions' structs and the chips' rows.
#include <algorithm>
#include <cmath>
#include <vector>

#include "ascsim/dtype.h"
#include "ascsim/reference.h"
#include "chips/chips.h"
#include "chips/library.h"
#include "numerics/interpolation.h"
#include "numerics/parameters.h"

namespace ascsim {
namespace {

using Behaviours = std::vector<const Behaviour*>;
using isa::Section;

constexpr std::pair<Section, std::string_view> kSections[] = {
    {Section::kElementwise, "Element-wise"},
    {Section::kCompound, "Compound arithmetic"},
    {Section::kCompare, "Compare and select"},
    {Section::kReduction, "Reductions"},
    {Section::kRearrange, "Rearranging and sorting"},
    {Section::kRegister, "Vector registers"},
    {Section::kCopy, "Copies"},
    {Section::kCube, "Cube"},
    {Section::kScalar, "Scalar"},
    {Section::kThreads, "SIMT"},
    {Section::kControl, "Synchronisation and registers"},
};

// Calls that are another name for an instruction, or a short sequence of them.
constexpr std::pair<std::string_view, std::string_view> kOtherCalls[] = {
    {"Compares", "CompareScalar"},
    {"FusedMulAddRelu", "MulAddRelu"},
    {"CastDeq", "CastDequant; from int32_t, Cast"},
    {"ReducePairElem", "PairReduceSum"},
    {"ReduceDataBlock", "BlockReduceSum, BlockReduceMax or BlockReduceMin"},
    {"ReduceRepeat, RepeatReduceSum", "WholeReduceSum, WholeReduceMax or WholeReduceMin"},
    {"ReduceSum with a mask", "Rounds of WholeReduceSum, so a tree across the repeats too"},
    {"ReduceMax, ReduceMin", "Rounds of WholeReduceMax or WholeReduceMin"},
    {"CreateVecIndex", "SetValue for the first block, then Adds"},
    {"BilinearInterpolation", "Gatherb, Brcb, Mul and Add"},
    {"DataCopy of slices, or from NZ to ND", "DataCopy"},
    {"InitOutput, InitGlobalMemory, Fill of GM", "Duplicate into spare UB, then DataCopyPad"},
};

void Include(Behaviours& behaviours, const Behaviour* behaviour) {
  if (behaviour != nullptr && std::ranges::find(behaviours, behaviour) == behaviours.end())
    behaviours.push_back(behaviour);
}

std::string Cell(std::string_view text) {
  std::string cell;
  for (const char letter : text)
    cell += letter == '|' || letter == '*' ? std::string{'\\', letter} : std::string{letter};
  return cell;
}

std::string EvidenceCell(const Behaviours& behaviours) {
  std::vector<std::string> claims;
  for (const Behaviour* behaviour : behaviours)
    claims.push_back(fmt::format("{} ({})", Name(behaviour->label), behaviour->name));
  return fmt::format("{}", fmt::join(claims, "; "));
}

std::string BoundCell(const Bound& bound) {
  switch (bound.kind) {
    case Bound::Kind::kFromModel:
      return bound.ulps == 0 ? "Only the model's result" : fmt::format("{} ULP from the model", bound.ulps);
    case Bound::Kind::kFromCorrect:
      return fmt::format("{} ULP{} from correct rounding{}", bound.ulps,
                         bound.absolute != 0 ? fmt::format(" plus 2^{}", std::ilogb(bound.absolute)) : "",
                         bound.may_flush ? ", and a subnormal may be zero" : "");
    case Bound::Kind::kIntermediate: return "The intermediate value may keep more bits";
    case Bound::Kind::kSignOfZero: return "Either zero";
    case Bound::Kind::kOutOfRange: return "Any result where the value does not fit";
    case Bound::Kind::kInactiveBits: return "Any bits outside the mask";
    case Bound::Kind::kBlockSums: return "The family of block sums";
    case Bound::Kind::kAnyOrder: break;
  }
  return "Any order";
}

std::string TableHead(std::string_view title, std::initializer_list<std::string_view> columns) {
  std::string rule = "|";
  for (size_t i = 0; i < columns.size(); ++i) rule += "---|";
  return fmt::format("\n## {}\n\n| {} |\n{}\n", title, fmt::join(columns, " | "), rule);
}

std::string ChipTable() {
  std::string text = TableHead(
      "Chips", {"Chip", "Core", "AddConfig", "Cube cores", "Vector cores", "UB", "L1", "L0A", "L0B", "L0C", "Assumed"});
  for (const Soc& soc : KnownSocs()) {
    text += fmt::format("| {} | {} | {} | {} | {} |", soc.name, soc.architecture->title, soc.config_name,
                        soc.cube_cores, soc.vector_cores);
    for (const Space space : {Space::kUb, Space::kL1, Space::kL0A, Space::kL0B, Space::kL0C})
      text += fmt::format(" {} KiB |", chips::OfferedBytes(soc, space) / 1024);
    text += fmt::format(" {} |\n", soc.assumptions);
  }
  return text;
}

// One row for the cores that agree on an instruction.
std::string InstructionRows(Opcode opcode, Behaviours& all) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const Architecture* core : chips::Architectures()) {
    const isa::Support* support = core->instructions->Find(opcode);
    if (support == nullptr) continue;
    Behaviours behaviours;
    for (const isa::Signature& signature : support->signatures) Include(behaviours, signature.evidence);
    for (const isa::VariantEvidence& variant : support->variants) Include(behaviours, variant.evidence);
    for (const Behaviour* behaviour : behaviours) Include(all, behaviour);
    std::string cells = fmt::format(
        "| {} | {} | {} | {} |", support->definition.name, Cell(support->definition.summary),
        opcode == Opcode::kCast ? "[pairs](#pairs-of-cast)" : support->SourceTypes().Names(), EvidenceCell(behaviours));
    if (!rows.empty() && rows.back().first == cells) {
      rows.back().second += ", " + core->title;
    } else {
      rows.emplace_back(std::move(cells), core->title);
    }
  }
  std::string text;
  for (const auto& [cells, cores] : rows) text += fmt::format("{} {} |\n", cells, cores);
  return text;
}

std::string InstructionTables(Behaviours& all) {
  std::string text;
  for (const auto& [section, title] : kSections) {
    text += TableHead(title, {"Call", "What it does", "Types", "Evidence", "Core"});
    for (size_t index = 0; index < isa::kOpcodeCount; ++index) {
      const auto opcode = static_cast<Opcode>(index);
      if (chips::DefinitionOf(opcode).shape.section == section) text += InstructionRows(opcode, all);
    }
  }
  return text;
}

std::string CastTable() {
  std::string text = TableHead("Pairs of Cast", {"From", "To", "Modes", "Core"});
  for (const Architecture* core : chips::Architectures()) {
    const isa::Support* cast = core->instructions->Find(Opcode::kCast);
    if (cast == nullptr) continue;
    for (const isa::Signature& pair : cast->signatures) {
      text +=
          fmt::format("| {} | {} | {} | {} |\n", pair.from.Names(), pair.to.Names(), pair.RoundingNames(), core->title);
    }
  }
  return text;
}

std::string LibraryTable(Behaviours& all) {
  std::string text = TableHead("High-level library",
                               {"Call", "What it does", "Types", "Evidence for its sequence of instructions", "Core"});
  for (const Architecture* core : chips::Architectures()) {
    Include(all, core->library->reordered_matmul);
    for (const chips::CallInfo& call : chips::Catalogue()) {
      const chips::CallSupport* support = core->library->Find(call.id);
      if (support == nullptr) continue;
      text += fmt::format("| {} | {} | {} | {}: {} | {} |\n", call.name, Cell(call.summary), support->types.Names(),
                          Name(support->evidence.label), Cell(support->evidence.basis), core->title);
    }
  }
  return text;
}

std::string ParameterTable() {
  std::string text = TableHead("Parameters of the model", {"Parameter", "Meaning", "Default"});
  for (const num::Parameter& parameter : num::Parameters()) {
    text += fmt::format("| `{}` | {} | `{}` |\n", parameter.name, parameter.meaning, parameter.get(FindSoc().numerics));
  }
  for (const num::TableParameter& parameter : num::kTableParameters) {
    text += fmt::format("| `{}` | The result of {} for each of the 65,536 halves | none |\n", parameter.name,
                        num::FunctionOf(parameter.op).name);
  }
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    text += fmt::format("| `{}` | The [table of quadratics](numerics.md#float-div-and-exp) of float {} | {} |\n",
                        parameter.name, num::FunctionOf(parameter.curve).name,
                        num::Describe((FindSoc().numerics.*parameter.table).get()));
  }
  return text;
}

}  // namespace

std::string ReferencePage() {
  std::string page = R"(# API table

This page lists every chip, instruction and library call of the model. It is generated from their definitions, by
`ascsim reference > docs/reference/api-table.md`.

A call runs on the chips whose core its row names. On any other chip it ends the launch with a message that names it.

The types are those of the main operand; where none is listed, the call takes any type or has no operand. A label is
`measured` if it reproduces published device output, `documented` if the vendor's documents or IEEE 754 fix every bit, and
`assumed` if it is our best model. A call without one computes nothing. The names in brackets are the
[behaviours](#behaviours) that a golden case records.
)";
  Behaviours behaviours;
  page += ChipTable() + InstructionTables(behaviours) + CastTable();
  page += TableHead("Other basic calls", {"Call", "Runs as"});
  for (const auto& [name, steps] : kOtherCalls) page += fmt::format("| {} | {} |\n", name, steps);
  page += LibraryTable(behaviours);
  page += TableHead("Behaviours", {"Behaviour", "Label", "Basis", "[Bound](ranges.md#bounds)"});
  for (const Behaviour* behaviour : behaviours) {
    page += fmt::format("| {} | {} | {} | {} |\n", behaviour->name, Name(behaviour->label), Cell(behaviour->basis),
                        behaviour->label == Evidence::kAssumed ? BoundCell(behaviour->bound) : "");
  }
  return page + ParameterTable();
}

}  // namespace ascsim
