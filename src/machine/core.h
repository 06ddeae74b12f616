// One simulated core. It owns all the state of the kernel that runs on it.
#pragma once

#include <csetjmp>
#include <memory>
#include <utility>
#include <vector>

#include "ascsim/kernel/unchecked_ranges.h"
#include "isa/vector/decode_cache.h"
#include "machine/buffers.h"
#include "machine/machine.h"
#include "machine/observer.h"
#include "machine/pipe_order.h"
#include "machine/pointer_accesses.h"
#include "machine/prefetcher.h"

namespace ascsim {

// SIMT threads, while they run on a core.
class RunningThreads {
 public:
  // Such as "thread 5": that of the present instruction's access to this address, or else the one that runs.
  virtual std::string NameOfThread(std::optional<uintptr_t> address) const = 0;
  // Returns on the core's own stack, which is the only one that the core can leave from.
  virtual void Abandon(CoreEnd::Kind kind) = 0;

 protected:
  ~RunningThreads() = default;
};

class Core {
 public:
  Core(Machine& machine, uint32_t index, LocalMemories& memories, isa::DecodeCache& decode_cache);
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  // The core that runs the calling thread. Throws Error outside a kernel.
  static Core& Current() { return current_ != nullptr ? *current_ : FailOutsideKernel(); }
  static Core* CurrentOrNull() { return current_; }

  CoreEnd Run(const std::function<void()>& kernel);

  // There are three ways: to decode and run; through the decode cache, which shows observers the same plan; and as
  // routine work, with no plan.
  void Issue(const Instruction& instruction);
  // As that, and plan() is then sure to be this instruction's.
  void IssueWithPlan(const Instruction& instruction);

  // Issues a scalar access. `store`, if not null, is written to it. Returns where the bytes are.
  void* IssueScalar(const ScalarInstruction& instruction, const void* store);
  // The same from its parts, which is quicker for a routine load or store.
  void* IssueScalar(Opcode opcode, const Operand& memory, uint32_t bytes, Site site, const void* store);

  // Scalar accesses take the full path again, past the observers.
  void CloseUncheckedRanges() {
    open_windows_ = 0;
    for (; watched_ranges_ != 0; watched_ranges_ &= watched_ranges_ - 1) {
      progress_.unchecked[__builtin_ctz(watched_ranges_)].loadable_bytes = 0;
    }
  }

  Machine& machine() const { return machine_; }
  uint32_t index() const { return index_; }
  const CoreIdentity& identity() const { return machine_.cores()[index_]; }
  uint64_t instructions() const { return progress_.instructions; }  // So far, the present one included.
  const Instruction& last() const { return progress_.last; }
  bool in_instruction() const { return in_instruction_; }
  const isa::Plan& plan() const { return plan_; }
  isa::Registers& registers() { return plan_.registers; }
  std::span<const std::unique_ptr<CoreObserver>> observers() const { return observers_; }
  Buffers& buffers() { return buffers_; }
  PointerAccesses& pointers() { return pointers_; }
  uint8_t*& workspace() { return workspace_; }

  // The address of a local memory.
  uintptr_t Base(Space space) {
    uintptr_t& base = plan_.bases[static_cast<size_t>(space)];
    if (base == 0) base = memories_.Poisoned(space, plan_.soc->Capacity(space));
    return base;
  }

  // While set, a vector core also runs cube instructions, on a private L1 and L0. The Matmul object works this way.
  void set_borrowing_cube(bool borrowing) { borrowing_cube_ = borrowing; }

  void set_threads(RunningThreads* threads) { threads_ = threads; }
  bool runs_threads() const { return threads_ != nullptr; }

  // For a diagnostic, such as "on block 3, PIPE_V, instruction 41". `address` is the byte that it is about.
  std::string Whereabouts(std::optional<uintptr_t> address = std::nullopt) const;

  // Issues a cube core's instruction that writes the UB of this vector core of its block.
  void IssueToVectorCore(const Instruction& instruction, uint32_t sub_block) {
    pointers_.Settle();
    chosen_vector_core_ = sub_block;
    Issue(instruction);
    chosen_vector_core_.reset();
  }

  // For an observer's Watch. The order is worked out only if an observer asks for it.
  PipeOrder& TrackPipeOrder();

  // Adds an observer while the kernel runs, between two instructions.
  void Attach(std::unique_ptr<CoreObserver> observer) {
    open_windows_ = 0;
    skips_routine_ &= observer->SkipsRoutine();
    observers_.push_back(std::move(observer));
    for (UncheckedRange& range : progress_.unchecked) range = {};
  }

  // State that a higher layer keeps for this core, made on first use.
  template <typename T>
  T& State() {
    static const char kTag = 0;
    for (const auto& [tag, state] : states_) {
      if (tag == &kTag) return *static_cast<T*>(state.get());
    }
    return *static_cast<T*>(states_.emplace_back(&kTag, std::make_shared<T>()).second.get());
  }

  void GiveWayToOthers();  // While it polls.

  void RelyOn(const Behaviour& behaviour);
  const std::vector<const Behaviour*>& behaviours() const { return behaviours_; }

  // Calls describe(diagnostic) unless the finding is a repeat or is silenced. With the checks off, only fatal ones
  // count.
  template <typename Describe>
  void Report(const FindingKind& kind, Describe&& describe) {
    if (Diagnostic* diagnostic = NewDiagnostic(kind)) {
      describe(*diagnostic);
      Announce(*diagnostic, run_options());
    }
  }
  Findings& findings() { return findings_; }
  const RunOptions& run_options() const;

  // Reports a fatal finding and leaves the kernel. No destructor runs, so no caller may own anything.
  template <typename Describe>
  [[noreturn]] void Fault(Code code, Site site, Describe&& describe) {
    Report({code, Severity::kFatal, site}, describe);
    Leave(CoreEnd::Kind::kFaulted);
  }
  [[noreturn]] void Leave(CoreEnd::Kind kind);

 private:
  // Bytes in which loads, or stores, through one owner are routine.
  struct ScalarWindow {
    uint64_t owner;
    ByteRange range;
    GmAllocation* allocation;
    PipeOrder::Track* track;
  };

  [[noreturn]] static Core& FailOutsideKernel();
  Diagnostic* NewDiagnostic(const FindingKind& kind);

  void TellObservers();
  void Count(const Instruction& instruction);
  template <typename Work>
  void Attempt(const Instruction& instruction, Work&& work);
  template <typename Work>
  bool Step(const Instruction& instruction, Work&& work);
  bool IssueInFull(const Instruction& instruction);
  bool MayBeRoutine() const { return skips_routine_ && !machine_.watchdog().stopped(); }
  void IssueEvent(const ControlInstruction& event);
  void IssueMask(const ControlInstruction& mask);
  void IssueCall(const VectorInstruction& vector);
  void IssueAndLearn(const VectorInstruction& vector);
  void IssueFromCache(const VectorInstruction& vector, const isa::CachedCall& call);
  bool OpenWindow(size_t slot, const Operand& memory, uint32_t bytes, bool stores);
  void OpenUncheckedRange(const isa::Access& access);
  bool RunsHere();
  bool SkipIfOfOtherKind();
  bool AddressOtherCore();
  void Locate(isa::Access& access);
  void LocateInGm(isa::Access& access);
  GmAllocation* AllocationOf(const Operand& operand);
  void NotePoll(uintptr_t address, bool reads);
  void FinishWrites();
  void ReportWarnings();
  void Execute();
  void ExecuteAtomically();
  void ExecuteWithoutMemory();

  // Initial-exec makes it one load, also when this library is opened at run time.
  __attribute__((tls_model("initial-exec"))) static constinit thread_local Core* current_;

  Machine& machine_;
  const uint32_t index_;
  const CoreKind kind_;
  LocalMemories& memories_;
  isa::DecodeCache& decode_cache_;
  isa::Plan plan_;
  Buffers buffers_;
  PointerAccesses pointers_;
  uint8_t* workspace_;
  std::vector<std::pair<const void*, std::shared_ptr<void>>> states_;
  std::unique_ptr<PipeOrder> pipe_order_;
  std::vector<std::unique_ptr<CoreObserver>> observers_;
  Findings findings_;
  std::vector<const Behaviour*> behaviours_;
  CoreProgress progress_;
  uint32_t watched_ranges_ = 0;           // One bit for each open range that rests on the observers' word.
  uint32_t open_windows_ = 0;             // One bit for each.
  std::array<ScalarWindow, 32> windows_;  // Those of stores have odd indices.
  Prefetcher prefetcher_;
  RunningThreads* threads_ = nullptr;
  std::optional<uint32_t> chosen_vector_core_;
  bool borrowing_cube_ = false;
  bool in_instruction_ = false;
  bool has_unfinished_writes_ = false;
  bool skips_routine_;    // Every observer does, and the fast paths are on.
  uint64_t reports_ = 0;  // Repeated and silenced findings count too.
  std::pair<uintptr_t, GmAllocation*> recent_owner_{};

  std::array<uintptr_t, 64> recent_gm_reads_{};
  uint32_t repeated_gm_reads_ = 0;
  std::vector<uint8_t> stand_in_;  // For a stray scalar access.

  sigjmp_buf exit_;
  CoreEnd end_;
};

}  // namespace ascsim
