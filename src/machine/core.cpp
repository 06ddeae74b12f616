#include "machine/core.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "base/crash_scope.h"
#include "base/names.h"
#include "isa/execute.h"
#include "machine/core_steps.h"
#include "machine/cross_core.h"
#include "machine/pointer_owner.h"
#include "machine/scalar_faults.h"

namespace ascsim {
namespace {

// Thrown to end the core from inside an instruction, with nothing more to report.
struct CoreEnds {
  CoreEnd::Kind kind;
};

// The kind of core that has the instruction's pipes and memories, if only one kind does.
std::optional<CoreKind> KindThatRuns(const isa::Plan& plan) {
  switch (plan.instruction->opcode) {
    case Opcode::kCrossCoreSet:
    case Opcode::kCrossCoreWait: {
      if (!isa::InstructionsOf(*plan.soc).signals_one_vector_core) return std::nullopt;
      const Pipe pipe = plan.As<ControlInstruction>().from;
      if (pipe == Pipe::kVector || pipe == Pipe::kMte3) return CoreKind::kVector;
      return IsCubePipe(pipe) ? std::optional(CoreKind::kCube) : std::nullopt;
    }
    case Opcode::kSetFlag:
    case Opcode::kWaitFlag: return KindThatHas(plan.As<ControlInstruction>().from, plan.As<ControlInstruction>().to);
    default: break;
  }
  if (plan.pipe == Pipe::kVector) return CoreKind::kVector;
  if (IsCubePipe(plan.pipe)) return CoreKind::kCube;
  std::optional<CoreKind> kind;
  for (const isa::Access& access : plan.accesses) {
    if (access.space == Space::kUb || IsPrivate(access.space)) return CoreKind::kVector;
    if (access.space != Space::kGm && access.space != Space::kResults) kind = CoreKind::kCube;
  }
  return kind;
}

// On a vector core, these calls ask the Matmul client to have the cube core copy. Those that take pointers do not.
bool GoesThroughMatmulClient(const isa::Plan& plan) {
  const Opcode opcode = plan.instruction->opcode;
  return (opcode == Opcode::kDataCopy || opcode == Opcode::kNdToNz) && !plan.accesses.empty() &&
         plan.accesses.back().space == Space::kL1 && plan.accesses.back().operand->owner != kBehindPointer;
}

constinit CoreProgress outside_any_kernel;

}  // namespace

__attribute__((tls_model("initial-exec"))) constinit thread_local Core* Core::current_ = nullptr;
__attribute__((tls_model("initial-exec"))) __thread CoreProgress* core_progress = &outside_any_kernel;

Core::Core(Machine& machine, uint32_t index, LocalMemories& memories, isa::DecodeCache& decode_cache)
    : machine_(machine),
      index_(index),
      kind_(identity().kind),
      memories_(memories),
      decode_cache_(decode_cache),
      pointers_(*this),
      workspace_(machine.config().workspace),
      findings_(machine.config().run.severities),
      skips_routine_(machine.config().run.fast_paths) {
  plan_.soc = &machine.config().soc;
  plan_.registers = isa::InstructionsOf(*plan_.soc).registers_at_launch;
}

Core::~Core() {
  current_ = nullptr;
  core_progress = &outside_any_kernel;
}

Core& Core::FailOutsideKernel() { Fail("an Ascend C call was made outside a kernel launch"); }

CoreEnd Core::Run(const std::function<void()>& kernel) {
  current_ = this;
  core_progress = &progress_;
  for (const auto& observer : machine_.observers()) {
    if (auto watcher = observer->Watch(*this)) Attach(std::move(watcher));
  }
  CrashScope crashes([this](const siginfo_t& signal, ucontext_t& context) { OnKernelSignal(*this, signal, context); },
                     [this](const AttemptedExit& exit) { OnKernelExit(*this, exit); });
  if (sigsetjmp(exit_, 0) == 0) {
    CallKernel(*this, crashes, kernel);
    pointers_.Settle();
    if (pipe_order_ != nullptr) pipe_order_->OnReturn();
    for (const auto& observer : observers_) observer->OnReturn();
    end_.kind = CoreEnd::Kind::kReturned;
  }
  FinishWrites();
  return end_;
}

PipeOrder& Core::TrackPipeOrder() {
  if (pipe_order_ == nullptr) pipe_order_ = std::make_unique<PipeOrder>(*this, machine_.core_order());
  return *pipe_order_;
}

void Core::Leave(CoreEnd::Kind kind) {
  if (RunningThreads* threads = std::exchange(threads_, nullptr)) threads->Abandon(kind);
  end_.kind = kind;
  siglongjmp(exit_, 1);
}

Diagnostic* Core::NewDiagnostic(const FindingKind& kind) {
  ++reports_;
  if (!machine_.config().run.check && kind.severity != Severity::kFatal) return nullptr;
  Diagnostic* diagnostic = findings_.Add(kind);
  if (diagnostic == nullptr) return nullptr;
  diagnostic->core = index_;
  diagnostic->instruction = instructions();
  diagnostic->context = Whereabouts();
  return diagnostic;
}

std::string Core::Whereabouts(std::optional<uintptr_t> address) const {
  const std::string core = machine_.NameOf(index_);
  if (threads_ != nullptr) return fmt::format("on {}, {}", core, threads_->NameOfThread(address));
  return in_instruction_ ? fmt::format("on {}, PIPE_{}, instruction {}", core, Name(plan_.pipe), instructions())
                         : fmt::format("on {}, after instruction {}", core, instructions());
}

void Core::RelyOn(const Behaviour& behaviour) {
  if (std::ranges::find(behaviours_, &behaviour) == behaviours_.end()) behaviours_.push_back(&behaviour);
}

inline bool Core::RunsHere() {
  const bool uses_ub = !plan_.accesses.empty() && plan_.accesses[0].space == Space::kUb &&
                       plan_.accesses.back().space != Space::kL1 && !IsCubePipe(plan_.pipe);
  return (uses_ub && kind_ == CoreKind::kVector) || !SkipIfOfOtherKind();
}

// Returns whether the instruction writes the memory of another core of the block. With one vector core, the vendor's
// calls on tensors go through the Matmul client instead.
bool Core::AddressOtherCore() {
  if (plan_.accesses.empty() || borrowing_cube_ || !isa::InstructionsOf(*plan_.soc).cores_write_each_other)
    return false;
  const isa::Access& write = plan_.accesses.back();
  const KernelType type = identity().kernel_type;
  const uint32_t vector_cores = type == KernelType::kMix1To2 ? 2 : type == KernelType::kMix1To1 ? 1 : 0;
  if (kind_ == CoreKind::kCube) {
    if (write.space != Space::kUb || !IsCubePipe(plan_.pipe)) return false;
    if (!chosen_vector_core_) {
      isa::Refuse(Code::kBadArgument, "{} has no path from L1 to UB; use DataCopyL1ToUB, which names the vector core",
                  plan_.name());
    }
    if (*chosen_vector_core_ >= vector_cores) {
      isa::Refuse(Code::kBadArgument, "{} writes the UB of vector core {}, which this kernel's type does not have",
                  plan_.name(), *chosen_vector_core_);
    }
    plan_.receiver = static_cast<int8_t>(1 + *chosen_vector_core_);
    return true;
  }
  if (write.space != Space::kL1 || plan_.accesses[0].space != Space::kUb) return false;
  if (vector_cores == 0)
    isa::Refuse(Code::kBadArgument, "{} writes L1, but this kernel has no cube core", plan_.name());
  if (vector_cores == 1 && write.operand->owner != kBehindPointer) return false;
  plan_.receiver = static_cast<int8_t>(-1 - static_cast<int>(identity().sub_block));
  return true;
}

// The device compiles a kernel once for each kind of core, and leaves out the calls that belong to the other kind.
bool Core::SkipIfOfOtherKind() {
  if (AddressOtherCore()) return false;
  const std::optional<CoreKind> needed = KindThatRuns(plan_);
  if (kind_ == CoreKind::kVector && !borrowing_cube_ && GoesThroughMatmulClient(plan_)) {
    Report({Code::kBadArgument, Severity::kError, plan_.instruction->site}, [&](Diagnostic& found) {
      found.text = fmt::format("{} into L1 on a vector core goes through the Matmul client, and this core has none",
                               plan_.name());
      found.help =
          "keep the copy to the cube core, with `if ASCEND_IS_AIC` or __cube__, or call REGIST_MATMUL_OBJ first";
    });
    return needed != kind_;
  }
  if (!needed || *needed == kind_ || borrowing_cube_) return false;
  const KernelType type = identity().kernel_type;
  if (!plan_.accesses.empty() && (type == KernelType::kVector || type == KernelType::kCube)) {
    const bool needs_cube = *needed == CoreKind::kCube;
    Report({Code::kBadArgument, needs_cube ? Severity::kError : Severity::kWarning, plan_.instruction->site},
           [&](Diagnostic& found) {
             found.text = fmt::format("{} does nothing, because this kernel has no {} core", plan_.name(),
                                      needs_cube ? "cube" : "vector");
             found.help = "declare the kernel's type with __mix__, __cube__ or KERNEL_TASK_TYPE_DEFAULT";
           });
  }
  return true;
}

inline void Core::Locate(isa::Access& access) {
  if (access.space == Space::kGm) return LocateInGm(access);
  const uintptr_t base = Base(access.space);
  if (!isa::Contains({base, base + plan_.soc->Capacity(access.space)}, access.extent))
    plan_.RequireInsideMemory(access);
}

void Core::LocateInGm(isa::Access& access) {
  const GmView& gm = machine_.gm();
  access.allocation = AllocationOf(*access.operand);
  if (access.allocation != nullptr) {
    access.reachable = access.allocation->with_slack();
  } else {
    access.reachable = access.kind == isa::AccessKind::kRead ? gm.ConstantsAt(access.operand->address) : ByteRange{};
  }
  plan_.stray |= !isa::Contains(access.reachable, access.extent);
  const bool reads = access.kind == isa::AccessKind::kRead;
  // Only its outcome tells whether an atomic polls.
  last().opcode == Opcode::kScalarAtomic ? FinishWrites() : NotePoll(access.region.address, reads);
  if (access.allocation == nullptr || plan_.transfers.empty()) return;
  if (reads) prefetcher_.OnCopy(access);
  has_unfinished_writes_ |= !reads;
}

void Core::GiveWayToOthers() {
  repeated_gm_reads_ = 0;
  if (pipe_order_ != nullptr) pipe_order_->CloseReference();
  if (machine_.faulted() || !machine_.scheduler().GiveWay(index_)) throw CoreEnds{CoreEnd::Kind::kFaulted};
}

void Core::ReportWarnings() {
  for (const isa::DecodeWarning& warning : plan_.warnings) {
    Report({warning.code, warning.severity, last().site}, [&](Diagnostic& found) {
      found.text = warning.text;
      found.help = warning.help;
    });
  }
}

inline void Core::TellObservers() {
  if (observers_.empty()) return;
  if (pipe_order_ != nullptr) pipe_order_->Follow(plan_, instructions());
  for (const auto& observer : observers_) observer->Before(plan_);
}

// Counts the instruction, and does the work, which may end the core.
template <typename Work>
[[gnu::always_inline]] inline void Core::Attempt(const Instruction& instruction, Work&& work) {
  CoreEnd::Kind end = CoreEnd::Kind::kFaulted;
  try {
    if (machine_.watchdog().stopped()) [[unlikely]] {
      ReportStop(*this);
      throw CoreEnds{CoreEnd::Kind::kFaulted};
    }
    Count(instruction);
    in_instruction_ = true;
    work();
    in_instruction_ = false;
    return;
  } catch (const isa::Refusal& refusal) {
    Report({refusal.code, Severity::kFatal, instruction.site}, [&](Diagnostic& found) { found.text = refusal.text; });
  } catch (const CoreEnds& ends) {
    end = ends.kind;
  }
  Leave(end);
}

// Decodes the instruction, and returns whether it ran.
template <typename Work>
[[gnu::always_inline]] inline bool Core::Step(const Instruction& instruction, Work&& work) {
  bool runs = false;
  Attempt(instruction, [&] {
    isa::Decode(instruction, plan_);
    runs = RunsHere();
    if (!runs) return;
    for (isa::Access& access : plan_.accesses) Locate(access);
    if (repeated_gm_reads_ >= kReadsThatMakeAPoll) GiveWayToOthers();
    if (!plan_.warnings.empty()) ReportWarnings();
    const bool is_known = plan_.behaviour == nullptr || (!behaviours_.empty() && behaviours_.back() == plan_.behaviour);
    if (!is_known && !plan_.accesses.empty()) RelyOn(*plan_.behaviour);
    work();
  });
  return runs;
}

inline void Core::Execute() {
  TellObservers();
  plan_.accesses.empty() ? ExecuteWithoutMemory() : isa::Execute(plan_, machine_.config().run.fast_paths);
  for (const auto& observer : observers_) observer->After(plan_);
  if (plan_.receiver != 0) [[unlikely]] {
    machine_.parcels().Send(*this);
    plan_.receiver = 0;
  }
}

void Core::ExecuteAtomically() {
  // Floating-point sums and old values depend on the order, which must not depend on the host's threads.
  const bool gives_old_value = last().opcode == Opcode::kScalarAtomic;
  if (gives_old_value || plan_.registers.AddsFloatsAtomically()) machine_.scheduler().AwaitTurn(index_);
  const std::lock_guard lock(machine_.atomic_mutex());
  Execute();
  if (!gives_old_value) return;
  const bool polls = plan_.stray || BitsAt(plan_.accesses[0].extent) == BitsAt(plan_.accesses[1].extent);
  repeated_gm_reads_ = polls ? repeated_gm_reads_ + 1 : 0;
  if (!polls) machine_.watchdog().NoteProgress();
}

void Core::ExecuteWithoutMemory() {
  FinishWrites();
  if (last().opcode == Opcode::kFlushCache) {
    repeated_gm_reads_ += kReadsThatMakeAPoll / 64;  // A loop in code that ascsim did not compile may show only these.
  } else if (plan_.definition->traits.crosses_cores && !MeetOtherCores(*this, pipe_order_.get(), observers_)) {
    end_.site = last().site;
    end_.wait = DescribeWait(plan_);
    if (!machine_.faulted()) {
      Announce({Code::kDeadlock, Severity::kFatal, LineOf(end_.site), end_.wait + " can never complete"},
               run_options());
    }
    throw CoreEnds{CoreEnd::Kind::kStuck};
  }
}

// Returns whether it ran.
[[gnu::noinline]] bool Core::IssueInFull(const Instruction& instruction) {
  CloseUncheckedRanges();
  return Step(instruction, [&] {
    const bool is_atomic =
        (plan_.registers.atomic_op != AtomicOp::kNone || instruction.opcode == Opcode::kScalarAtomic) &&
        std::ranges::count(plan_.accesses, isa::AccessKind::kAtomic, &isa::Access::kind) > 0;
    is_atomic ? ExecuteAtomically() : Execute();
    if (machine_.config().run.fast_paths) decode_cache_.Learn(*plan_.definition);
  });
}

[[gnu::noinline]] void Core::IssueAndLearn(const VectorInstruction& vector) {
  const isa::Registers before = plan_.registers;
  const uint64_t reports = reports_;
  if (!IssueInFull(vector) || reports_ != reports) return;
  if (decode_cache_.is_full()) {
    if (pipe_order_ != nullptr) pipe_order_->ForgetCalls();
    decode_cache_.Clear();
  }
  decode_cache_.Learn(plan_, before);
}

[[gnu::noinline]] void Core::IssueFromCache(const VectorInstruction& vector, const isa::CachedCall& call) {
  Attempt(vector, [&] {
    call.Decode(vector, plan_);
    // One observer's need for the plan does not make the others read it.
    if (pipe_order_ != nullptr && pipe_order_->outcome() == nullptr &&
        pipe_order_->FollowRoutine(call, vector, instructions())) {
      for (const auto& observer : observers_) {
        if (!observer->SkipsRoutine() || !observer->IsRoutine(call, vector)) observer->Before(plan_);
      }
    } else {
      TellObservers();
    }
    if (!call.Run(vector)) isa::Execute(plan_, true);
    for (const auto& observer : observers_) observer->After(plan_);
  });
}

const RunOptions& Core::run_options() const { return machine_.config().run; }

void Core::IssueWithPlan(const Instruction& instruction) {
  pointers_.Settle();
  IssueInFull(instruction);
}

void Core::OpenUncheckedRange(const isa::Access& access) {
  const uintptr_t ub = Base(Space::kUb);
  ByteRange range = {ub, ub + plan_.soc->Capacity(Space::kUb)};
  for (const auto& observer : observers_) range = isa::Intersection(range, observer->UninterestingLoads(access));
  const uintptr_t begin = RoundUp(range.begin, UncheckedRange::kWidestAccess);
  if (begin >= range.end) return;
  const auto bytes = static_cast<uint32_t>(range.end - begin) & ~(UncheckedRange::kWidestAccess - 1);
  const uint64_t owner = access.operand->owner;
  progress_.unchecked[owner % CoreProgress::kRanges] = {owner, begin, bytes, observers_.empty() ? bytes : 0};
  if (!observers_.empty()) watched_ranges_ |= 1U << owner % CoreProgress::kRanges;
}

[[gnu::noinline]] void* Core::IssueScalar(const ScalarInstruction& instruction, const void* store) {
  pointers_.Settle();
  if (instruction.opcode == Opcode::kScalarReference && instruction.memory.space == Space::kUb)
    pointers_.Expose(instruction.memory.owner);
  auto* bytes = reinterpret_cast<uint8_t*>(instruction.memory.address);
  const auto use_stand_in = [&] {
    stand_in_.assign(instruction.bytes, kPoisonByte);
    bytes = stand_in_.data();
  };
  // A load by itself does not repay the observers' search for an unchecked range.
  const bool wants_range =
      observers_.empty() || (instruction.opcode == Opcode::kScalarLoad && IsLoadOrStore(progress_.last.opcode));
  if (!IsLoadOrStore(instruction.opcode)) CloseUncheckedRanges();
  open_windows_ = 0;  // It may add a track, which moves the others.
  const bool ran = Step(instruction, [&] {
    if (plan_.stray) use_stand_in();
    TellObservers();
    if (instruction.opcode == Opcode::kScalarReference && pipe_order_ != nullptr) pipe_order_->OpenReference(plan_);
    if (store != nullptr) std::memcpy(bytes, store, instruction.bytes);
    for (const auto& observer : observers_) observer->After(plan_);
    if (wants_range && instruction.memory.space == Space::kUb && instruction.bytes > 0)
      OpenUncheckedRange(plan_.accesses[0]);
  });
  if (!ran) use_stand_in();
  return bytes;
}

}  // namespace ascsim
