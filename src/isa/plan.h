// What one instruction is about to do: the result of decoding it, which is then executed, and which observers read.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "ascsim/diagnostic.h"
#include "ascsim/evidence.h"
#include "ascsim/kernel/instruction.h"
#include "ascsim/soc.h"
#include "base/fail.h"
#include "isa/region.h"
#include "isa/registers.h"
#include "numerics/ops.h"

namespace ascsim::isa {

struct Definition;
struct Support;

enum class AccessKind : uint8_t { kRead, kWrite, kAtomic };

struct Access {
  Access() {}  // NOLINT(modernize-use-equals-default): clearing unused axes would cost more than a small instruction.

  Region region;
  ByteRange extent;
  const Operand* operand;  // Within the instruction. Several accesses may share one.
  Space space;
  AccessKind kind;
  uint8_t alignment;   // What the device demands of the operand's address.
  bool steers;         // The decoder read it, so its bytes decide which elements the instruction touches.
  bool may_be_unused;  // A load into a register has no mask, so it reads on past its data. That is no fault, and no
                       // race.
  // Set by the machine, for GM only: the allocation (null for constants, or if there is none), and the addresses
  // that may really be touched.
  GmAllocation* allocation;
  ByteRange reachable;
};

// A local operand of an instruction that has nothing to do.
struct IdleOperand {
  const Operand* operand;
  uint8_t alignment;
};

// Bytes that are moved or filled, with no arithmetic. The regions of a move differ only in address and strides.
struct Transfer {
  enum class Kind : uint8_t { kMove, kFill, kGarbage };  // Garbage: the device writes unspecified bytes.

  Kind kind;
  uint32_t dst;      // Indices into Plan::accesses.
  uint32_t src;      // For kMove.
  uint64_t pattern;  // For kFill: eight bytes, repeated from the start of each run.
};

// One loop of a move, in bytes.
struct Loop {
  uint64_t count;
  int64_t dst_stride;
  int64_t src_stride;
};

// Something legal but doubtful, which only the decoder can see.
struct DecodeWarning {
  Code code;
  Severity severity;
  std::string text;
  std::string help;
};

// Thrown while decoding an instruction that cannot run. The core makes it a fatal diagnostic.
struct Refusal {
  Code code;
  std::string text;
};

template <typename... Args>
[[noreturn]] void Refuse(Code code, fmt::format_string<Args...> text, Args&&... args) {
  throw Refusal{code, fmt::format(text, std::forward<Args>(args)...)};
}

// A number that the kernel's own C++ hands to an instruction.
struct ScalarOperand {
  DType type = DType::kOpaque;  // If there is none.
  uint64_t bits = 0;
};

// A core keeps one Plan, and decodes each instruction into it.
struct Plan {
  const Soc* soc = nullptr;
  std::array<uintptr_t, kSpaceCount> bases{};  // Of the core's local memories that are in use.
  Registers registers;  // Decoding updates them, so execution and observers see the values that the instruction uses.

  const Instruction* instruction = nullptr;
  const Definition* definition = nullptr;
  const Support* support = nullptr;  // The chip's row, for the decoder alone.
  Pipe pipe = Pipe::kScalar;
  std::vector<Access> accesses;            // The footprint.
  std::vector<IdleOperand> idle_operands;  // They mean something only if the footprint is empty.
  std::vector<Transfer> transfers;
  std::vector<DecodeWarning> warnings;
  const Behaviour* behaviour = nullptr;  // What the result's bits rest on.
  bool stray = false;                    // Set by the machine: a GM access leaves what is reachable.
  int8_t receiver = 0;   // Set by the machine: it writes the memory of the core whose index is this much higher.
  ScalarOperand scalar;  // Set by the decoder, for traces and `explain`.
  num::RoundingListener* listener = nullptr;  // Null in a core's own plan,
  int8_t lean = 0;                            // and this is 0.

  template <typename Derived>
  const Derived& As() const {
    return static_cast<const Derived&>(*instruction);
  }

  std::string_view name() const;

  // Forgets the last instruction.
  void Begin(const Instruction& next, const Definition* its_definition) {
    instruction = &next;
    definition = its_definition;
    pipe = Pipe::kScalar;
    accesses.clear();
    idle_operands.clear();
    transfers.clear();
    warnings.clear();
    behaviour = nullptr;
    stray = false;
    scalar = {};
  }

  num::Rules rules() const {
    return {&soc->numerics,
            (registers.ctrl & kCtrlKeepInfNan) == 0,
            (registers.ctrl & kCtrlSaturateIntegers) != 0,
            (registers.ctrl & kCtrlWrapCasts) == 0,
            static_cast<uint16_t>(registers.deq_scale),
            listener,
            lean};
  }

  // Building the footprint. Offsets are bytes from the operand's address, loops come innermost first, and an empty
  // region adds only an idle operand. A write to GM is atomic while the atomic mode is on, unless the scalar pipe makes
  // it.
  void Add(AccessKind kind, const Operand& operand, int64_t offset, uint64_t bytes, std::initializer_list<Axis> axes);
  void Add(AccessKind kind, const Operand& operand, int64_t offset, uint64_t bytes) {
    if (bytes == 0) return AddIdle({&operand});
    AddRun(kind, operand, offset, bytes);
  }
  // For bytes that are known to lie in UB or in scratch.
  [[gnu::always_inline]] void AddInUb(AccessKind kind, const Operand& operand, uint64_t bytes) {
    Append(kind, operand, {operand.address, operand.address + bytes}, bytes, kBlockBytes);
  }
  void Move(const Operand& dst, int64_t dst_offset, const Operand& src, int64_t src_offset, uint64_t bytes,
            std::span<const Loop> loops);
  void Move(const Operand& dst, int64_t dst_offset, const Operand& src, int64_t src_offset, uint64_t bytes,
            std::initializer_list<Loop> loops = {}) {
    Move(dst, dst_offset, src, src_offset, bytes, std::span(loops.begin(), loops.size()));
  }
  void Fill(const Operand& dst, int64_t offset, uint64_t bytes, uint64_t element, uint32_t element_bytes,
            std::initializer_list<Axis> axes = {});
  void Clobber(const Operand& dst, int64_t offset, uint64_t bytes, std::initializer_list<Axis> axes = {});

  // For a decoder that finds nothing to do before it comes to these operands.
  void AddIdle(std::initializer_list<const Operand*> operands);

  // Replaces the usual demand, which is a block in local memory and an element in GM.
  void DemandAlignment(const Operand& operand, uint8_t alignment);

  // Local bytes that steer the instruction, such as Gather's offsets. They join the footprint. `decode` and `lanes`
  // read no other memory, and `evaluate` reads none, because `explain` calls them again after the launch.
  const uint8_t* ReadNow(const Operand& operand, uint64_t bytes);

  // These refuse the instruction.
  void RequireRange(std::string_view parameter, int64_t value, int64_t least, int64_t most) const {
    if (value < least || value > most) RefuseRange(parameter, value, least, most);
  }
  void RequireSpace(const Operand& operand, Space space) const;
  void RequireInsideMemory(const Access& access) const;

 private:
  [[noreturn]] void RefuseRange(std::string_view parameter, int64_t value, int64_t least, int64_t most) const;

  // Inline, because this is most of the work of decoding a small instruction.
  [[gnu::always_inline]] Access& AddRun(AccessKind kind, const Operand& operand, int64_t offset, uint64_t bytes) {
    const bool in_gm = operand.space == Space::kGm;
    const bool atomic =
        in_gm && kind == AccessKind::kWrite && pipe != Pipe::kScalar && registers.atomic_op != AtomicOp::kNone;
    const uintptr_t address = operand.address + static_cast<uintptr_t>(offset);
    return Append(atomic ? AccessKind::kAtomic : kind, operand,
                  {address, address + bytes < address ? UINT64_MAX : address + bytes}, bytes,
                  in_gm ? ByteSize(operand.type, 1) : kBlockBytes);
  }

  [[gnu::always_inline]] Access& Append(AccessKind kind, const Operand& operand, ByteRange extent, uint64_t bytes,
                                        uint8_t alignment) {
    Access& access = accesses.emplace_back();
    access.region.address = extent.begin;
    access.region.bytes = bytes;
    access.region.rank = 0;
    access.extent = extent;
    access.operand = &operand;
    access.space = operand.space;
    access.kind = kind;
    access.alignment = alignment;
    access.steers = false;
    access.may_be_unused = false;
    access.allocation = nullptr;
    return access;
  }
};

}  // namespace ascsim::isa
