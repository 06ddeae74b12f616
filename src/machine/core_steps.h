// The steps that a core's full path and its routine paths share. They are inline in both.
#pragma once

#include "machine/core.h"
#include "numerics/spans.h"

namespace ascsim {

// A core that reads the same few GM addresses this often, and writes none, is taken to be waiting for another.
inline constexpr uint32_t kReadsThatMakeAPoll = 1024;

inline bool IsCubePipe(Pipe pipe) { return pipe == Pipe::kMatrix || pipe == Pipe::kMte1 || pipe == Pipe::kFixpipe; }

// The kind of core that has both pipes, if only one kind does.
inline std::optional<CoreKind> KindThatHas(Pipe one, Pipe other) {
  if (one == Pipe::kVector || other == Pipe::kVector) return CoreKind::kVector;
  return IsCubePipe(one) || IsCubePipe(other) ? std::optional(CoreKind::kCube) : std::nullopt;
}

inline bool IsLoadOrStore(Opcode opcode) { return opcode == Opcode::kScalarLoad || opcode == Opcode::kScalarStore; }

inline void Core::Count(const Instruction& instruction) {
  ++progress_.instructions;
  progress_.last.opcode = instruction.opcode;
  progress_.last.site = Site(instruction.site.file(), instruction.site.line());
}

inline GmAllocation* Core::AllocationOf(const Operand& operand) {
  if (operand.owner != recent_owner_.first) recent_owner_ = {operand.owner, machine_.gm().Near(operand.owner)};
  return recent_owner_.second != nullptr ? recent_owner_.second : machine_.gm().Near(operand.address);
}

// A copy to GM may be streamed. The host finishes it when the kernel waits for its pipe or writes GM again, since
// nothing sooner can tell another core of it.
inline void Core::FinishWrites() {
  if (!has_unfinished_writes_) return;
  num::FinishStreams();
  has_unfinished_writes_ = false;
}

inline void Core::NotePoll(uintptr_t address, bool reads) {
  if (!reads) {
    FinishWrites();
    machine_.watchdog().NoteProgress();
  }
  uintptr_t& recent = recent_gm_reads_[(address * 0x9E3779B97F4A7C15) >> 58];
  repeated_gm_reads_ = reads ? repeated_gm_reads_ + (recent == address ? 1 : 0) : 0;
  recent = address;
}

}  // namespace ascsim
