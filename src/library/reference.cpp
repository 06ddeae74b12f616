// The reference page. An instruction's evidence is what its own decoder reports for sample instructions.
#include "ascsim/reference.h"

#include <algorithm>
#include <vector>

#include "ascsim/dtype.h"
#include "ascsim/kernel/vector.h"
#include "base/names.h"
#include "isa/cube/image.h"
#include "isa/vector/cast.h"
#include "library/high_level/catalogue.h"
#include "numerics/cube.h"

namespace ascsim {
namespace {

using Behaviours = std::vector<const Behaviour*>;

// Each section runs from its opcode to the next section's.
constexpr std::pair<Opcode, std::string_view> kSections[] = {
    {Opcode::kAbs, "Element-wise"},
    {Opcode::kAddRelu, "Compound arithmetic"},
    {Opcode::kCompare, "Compare and select"},
    {Opcode::kPairReduceSum, "Reductions"},
    {Opcode::kCopy, "Rearranging and sorting"},
    {Opcode::kDataCopy, "Copies"},
    {Opcode::kLoadData2d, "Cube"},
    {Opcode::kScalarLoad, "Scalar"},
    {Opcode::kSetFlag, "Synchronisation and registers"},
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

// Decodes, without running them, instructions over one repeat of zeros.
class Sampler {
 public:
  Behaviours BehavioursOf(const isa::Definition& definition) {
    found_.clear();
    for (int from = 1; from <= static_cast<int>(DType::kFloat64); ++from) {
      if (!definition.types.empty() && !definition.types.Has(static_cast<DType>(from))) continue;
      for (int to = 1; to <= static_cast<int>(DType::kFloat64); ++to) {
        Sample(definition, static_cast<DType>(from), static_cast<DType>(to));
      }
    }
    return found_;
  }

 private:
  void Sample(const isa::Definition& definition, DType from, DType to) {
    const Instruction head = {definition.opcode, Site()};
    const Operand src = {reinterpret_cast<uintptr_t>(memory_.data()), 0, from};
    switch (definition.opcode) {
      case Opcode::kMmad:
      case Opcode::kMatmul:
        for (const num::Hf32 hf32 : {num::Hf32::kOff, num::Hf32::kNearestEven})
          Include(found_, &num::BehaviourOfDotProduct(from, hf32));
        return;
      case Opcode::kLoadImage: return Include(found_, &isa::kImageLoad);
      case Opcode::kFixpipe: return Include(found_, num::BehaviourOf(num::Narrowing{from, to, false}));
      case Opcode::kMergeSort: return Decode(MergeInstruction{head, src, src, {src}, {1}, 3});
      case Opcode::kDataCopy:
      case Opcode::kDataCopyPad:
        return Decode(CopyInstruction{head, {0, 0, from, Space::kGm}, src, 1, kBlockBytes}, from);
      default: break;
    }
    if (definition.opcode >= Opcode::kCopy && definition.opcode != Opcode::kSort32) return;
    for (uint8_t mode = 0; mode < 3 && definition.size == sizeof(VectorInstruction); ++mode) {
      Decode(VectorInstruction{head, Lanes::Masked(mode == 0 ? 2 : 32, 1), src.As(to), src, src, src, 0, mode});
      Decode(VectorInstruction{head, Lanes::Count(128), src.As(to), src, src, src, 0, mode});
    }
  }

  void Decode(const Instruction& instruction, DType atomic_type = DType::kOpaque) {
    isa::Plan plan;
    plan.soc = &soc_;
    plan.bases.fill(reinterpret_cast<uintptr_t>(memory_.data()));
    plan.registers.atomic_op = AtomicOp::kAdd;
    plan.registers.atomic_type = atomic_type;
    try {
      isa::Decode(instruction, plan);
    } catch (const isa::Refusal&) {
      return;  // The device lacks these types.
    }
    Include(found_, plan.behaviour);
  }

  const Soc& soc_ = FindSoc(kDefaultSoc);
  std::vector<uint8_t> memory_ = std::vector<uint8_t>(soc_.Capacity(Space::kUb));
  Behaviours found_;
};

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

std::string TableHead(std::string_view title, std::initializer_list<std::string_view> columns) {
  std::string rule = "|";
  for (size_t i = 0; i < columns.size(); ++i) rule += "---|";
  return fmt::format("\n## {}\n\n| {} |\n{}\n", title, fmt::join(columns, " | "), rule);
}

std::string InstructionTables(Behaviours& all) {
  Sampler sampler;
  std::string text;
  for (int index = 0; index < static_cast<int>(Opcode::kCount); ++index) {
    for (const auto& [first, title] : kSections) {
      if (static_cast<int>(first) == index) text += TableHead(title, {"Call", "What it does", "Types", "Evidence"});
    }
    const isa::Definition* definition = isa::Find(static_cast<Opcode>(index));
    if (definition == nullptr) continue;
    const Behaviours behaviours = sampler.BehavioursOf(*definition);
    for (const Behaviour* behaviour : behaviours) Include(all, behaviour);
    text += fmt::format("| {} | {} | {} | {} |\n", definition->name, Cell(definition->summary),
                        definition->opcode == Opcode::kCast ? "[pairs](#pairs-of-cast)" : definition->types.Names(),
                        EvidenceCell(behaviours));
  }
  return text;
}

std::string CastTable() {
  std::string text = TableHead("Pairs of Cast", {"From", "To", "Modes"});
  for (const isa::CastPair& pair : isa::CastPairs()) {
    std::vector<std::string_view> modes;
    for (int mode = 0; mode < 8; ++mode) {
      if (((pair.modes >> mode) & 1) != 0) modes.push_back(Name(static_cast<Rounding>(mode)));
    }
    text += fmt::format("| {} | {} | {} |\n", KernelName(pair.from), KernelName(pair.to), fmt::join(modes, ", "));
  }
  return text;
}

}  // namespace

std::string ReferencePage() {
  std::string page = R"(# Reference

Every instruction and library call of the model, for Atlas A2. This page is generated from their definitions, by
`ascsim reference > docs/reference.md`.

The types are those of the main operand; where none is listed, the call takes any type or has no operand. A label is
`measured` if it reproduces published device output, `documented` if the vendor's documents or IEEE 754 fix every bit, and
`assumed` if it is our best model. A call without one computes nothing. The names in brackets are the
[behaviours](#behaviours) that a golden case records.
)";
  Behaviours behaviours;
  page += InstructionTables(behaviours) + CastTable();
  page += TableHead("Other basic calls", {"Call", "Runs as"});
  for (const auto& [name, steps] : kOtherCalls) page += fmt::format("| {} | {} |\n", name, steps);

  page +=
      TableHead("High-level library", {"Call", "What it does", "Types", "Evidence for its sequence of instructions"});
  for (const library::CallInfo& call : library::Catalogue()) {
    page += fmt::format("| {} | {} | {} | {}: {} |\n", call.name(), Cell(call.summary), call.types.Names(),
                        Name(call.behaviour.label), Cell(call.behaviour.basis));
  }

  page += TableHead("Behaviours", {"Behaviour", "Label", "Basis"});
  for (const Behaviour* behaviour : behaviours) {
    page += fmt::format("| {} | {} | {} |\n", behaviour->name, Name(behaviour->label), Cell(behaviour->basis));
  }
  return page;
}

}  // namespace ascsim
