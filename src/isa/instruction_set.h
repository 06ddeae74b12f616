// Which instructions a chip has: for which types and between which memories, and what their bits rest on.
#pragma once

#include <array>
#include <vector>

#include "isa/definition.h"
#include "isa/type_set.h"

namespace ascsim::isa {

inline constexpr size_t kOpcodeCount = static_cast<size_t>(Opcode::kCount);

// Stands for the evidence where bits only move.
inline constexpr const Behaviour* kComputesNothing = nullptr;

// Types that an instruction takes. Evidence has no default.
struct Signature {
  constexpr Signature(TypeSet types, const Behaviour* evidence) : from(types), evidence(evidence) {}
  constexpr Signature(TypeSet from, TypeSet to, const Behaviour* evidence, uint8_t roundings = 0)
      : from(from), to(to), evidence(evidence), roundings(roundings) {}

  bool Matches(DType source, DType result) const {
    return from.Has(source) && (to.empty() ? source == result : to.Has(result));
  }
  bool Takes(Rounding rounding) const {
    return rounding <= Rounding::kHybrid && ((roundings >> static_cast<int>(rounding)) & 1) != 0;
  }
  std::string RoundingNames() const;

  TypeSet from;
  TypeSet to;  // Empty if the result has the source's type, or if the instruction decides that.
  const Behaviour* evidence;
  uint8_t roundings = 0;  // Of a cast: one bit for each legal Rounding.
};

// A use of an instruction whose bits rest on more than its types.
enum class Variant : uint8_t {
  kUsual,
  kScaled,
  kUnclamped,
  kToIntegral,
  kUnderMask,
  kHf32,
  kOnlyRelu,
  kAtomicFloatSum,
  kExactAtomic,
  kWithSubnormals,
  kCorrectlyRounded,
};

struct VariantEvidence {
  Variant variant;
  const Behaviour* evidence;
};

struct Route {
  Space from;
  Space to;
  Pipe pipe;
};

// One instruction on one chip.
struct Support {
  // Null where the chip lacks these.
  const Signature* Find(DType source, DType result) const;
  const Behaviour* EvidenceOf(Variant variant) const;

  TypeSet SourceTypes() const;

  Definition definition;
  std::vector<Signature> signatures;  // Empty for an instruction that does not look at types.
  std::vector<VariantEvidence> variants;
  std::vector<Route> routes;
  // By source type: one more than the index of its first signature, or 0. A cast has too many to search.
  std::array<uint8_t, TypeSet::kCapacity> first_signature{};
};

class InstructionSet {
 public:
  // What a complete set lacks does not exist on its chips. What a partial one lacks is not modelled.
  enum class Coverage : uint8_t { kComplete, kPartial };

  explicit InstructionSet(Coverage coverage) : coverage_(coverage) {}

  template <class... Instructions>
  void Add(const std::vector<Signature>& signatures, const std::vector<VariantEvidence>& variants = {},
           const std::vector<Route>& routes = {}) {
    for (const Definition& definition : {Define<Instructions>()...}) AddRow({definition, signatures, variants, routes});
  }

  // Whether the chip's calls turn a number of lanes into bits even in counter mode, where the bits are read as a count.
  bool masks_are_always_bits = false;

  // Whether each instruction of the vector pipe is complete before the next starts, with no barrier.
  bool vector_pipe_keeps_order = false;

  // Whether a reduction also writes the results that no active lane feeds, and may store them at any element.
  bool reductions_write_every_slot = false;

  // Whether DataCopyPad fills a burst's last block with its own value even if it is asked for no padding.
  bool pads_every_tail = false;

  // Whether cross-core flags have mode 4.
  bool signals_one_vector_core = false;

  // Whether the cube core can write the UB of its vector cores, and they its L1.
  bool cores_write_each_other = false;

  // Whether the Cube keeps A in strips, as it does B, and its loads and copies take the parameters that go with that.
  bool cube_works_in_strips = false;

  Registers registers_at_launch;

  // Learns the names of the instructions that only another chip has, so as to refuse them by name.
  void NoteOthers(const InstructionSet& other, std::string_view its_chip);

  // Null for an instruction that the chip lacks.
  const Support* Find(Opcode opcode) const {
    const auto index = static_cast<size_t>(opcode);
    return index < kOpcodeCount && rows_[index].definition.decode != nullptr ? &rows_[index] : nullptr;
  }

  // For an instruction that the chip has.
  const Support& operator[](Opcode opcode) const { return rows_[static_cast<size_t>(opcode)]; }

  bool is_complete() const { return coverage_ == Coverage::kComplete; }

  [[noreturn]] void RefuseAbsent(Opcode opcode, const Soc& soc) const;

 private:
  struct Absent {
    std::string_view name;
    std::string_view chip;  // One that has it.
  };

  void AddRow(Support row);

  Coverage coverage_;
  std::array<Support, kOpcodeCount> rows_;
  std::array<Absent, kOpcodeCount> absent_;
};

inline const InstructionSet& InstructionsOf(const Soc& soc) { return *soc.architecture->instructions; }

// The next four ask the plan's chip about the instruction that is being decoded, and refuse what the chip lacks.

// These two also set the plan's behaviour.
void RequireType(Plan& plan, DType type);
const Signature& RequireTypes(Plan& plan, DType source, DType result);

const Behaviour& RequireVariant(const Plan& plan, Variant variant);

// The pipe that copies between two operands' memories.
Pipe RequireRoute(const Plan& plan, const Operand& dst, const Operand& src);

// What the bits of an atomic write to GM rest on, or null outside the atomic mode.
inline const Behaviour* AtomicEvidence(const Plan& plan) {
  if (plan.registers.atomic_op == AtomicOp::kNone) return nullptr;
  return &RequireVariant(plan,
                         plan.registers.AddsFloatsAtomically() ? Variant::kAtomicFloatSum : Variant::kExactAtomic);
}

}  // namespace ascsim::isa
