// What SIMT threads do to memory. Their arithmetic is the kernel's own C++, and so is no instruction.
#pragma once

#include "isa/scalar.h"

namespace ascsim::isa {

// Like those of the scalar unit through pointers, these are issued when they have happened, and in runs.
struct ThreadInstruction : PointerInstruction {
  uint32_t call = 0;    // Counts the core's SIMT calls from 1.
  uint32_t thread = 0;  // That made the first access, by its number in the block.
  std::array<uint16_t, 3> threads{};
};

// Such as "thread 5" or "thread (1, 2, 0)".
std::string NameOfThread(uint32_t thread, const std::array<uint16_t, 3>& threads);

// Null for an instruction that no thread made.
inline const ThreadInstruction* ThreadBehind(const Plan& plan) {
  return IsThreadAccess(plan.instruction->opcode) ? &plan.As<ThreadInstruction>() : nullptr;
}

template <AccessKind kKind>
struct ByThreads {
  using Operands = ThreadInstruction;
  static constexpr Shape kShape = {Section::kThreads, Form::kScalarAccess};

  static void Decode(Plan& plan) {
    ThroughPointer<kKind>::Decode(plan);
    plan.pipe = Pipe::kVector;
  }
  static std::string Detail(const Plan& plan) {
    const auto& access = plan.As<ThreadInstruction>();
    return "from " + NameOfThread(access.thread, access.threads);
  }
};

struct ThreadLoad : ByThreads<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kThreadLoad, "ThreadLoad", "Threads read through a pointer"};
};

struct ThreadPoll : ByThreads<AccessKind::kRead> {
  static constexpr Heading kHeading = {Opcode::kThreadPoll, "ThreadPoll",
                                       "Threads read past their cache, through a volatile pointer or with asc_ldcg"};
};

struct ThreadStore : ByThreads<AccessKind::kWrite> {
  static constexpr Heading kHeading = {Opcode::kThreadStore, "ThreadStore", "Threads write through a pointer"};
};

struct ThreadAtomic : ByThreads<AccessKind::kAtomic> {
  static constexpr Heading kHeading = {Opcode::kThreadAtomic, "ThreadAtomic",
                                       "Threads update elements atomically, as with asc_atomic_add"};
};

struct ThreadSwap : ByThreads<AccessKind::kAtomic> {
  static constexpr Heading kHeading = {Opcode::kThreadSwap, "ThreadSwap",
                                       "Threads replace elements, with asc_atomic_exch or asc_atomic_cas"};
};

struct OfThreads {
  using Operands = Instruction;
  static constexpr Shape kShape = {Section::kThreads, Form::kControl};

  static void Decode(Plan& plan) { plan.pipe = Pipe::kVector; }
};

struct StartThreads : OfThreads {
  static constexpr Heading kHeading = {Opcode::kStartThreads, "StartThreads",
                                       "Runs one block of threads on the vector pipe"};
};

// Only the first of a call is issued.
struct ThreadFence : OfThreads {
  static constexpr Heading kHeading = {Opcode::kThreadFence, "ThreadFence",
                                       "asc_threadfence: other blocks see a thread's writes in order"};
};

}  // namespace ascsim::isa
