// The steps of events, barriers and meetings with other cores.
#include <utility>

#include "ascsim/kernel/mutex.h"
#include "base/names.h"
#include "isa/instruction_set.h"
#include "machine/core.h"
#include "machine/pipe_order.h"
#include "observers/timing/recorder.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kEventIds = 8;
constexpr uint32_t kFirstMutexFlag = (kPipeCount + 1) * (kPipeCount + 1) * kEventIds;

// Whether the event runs against the flow of data, and so hands a buffer back.
bool HandsBack(Pipe from, Pipe to, EventMaker maker) {
  switch (to) {
    case Pipe::kMte2:
      return from == Pipe::kVector || from == Pipe::kMte1 || (from == Pipe::kMte3 && maker == EventMaker::kQueue);
    case Pipe::kVector: return from == Pipe::kMte3;
    case Pipe::kMte1: return from == Pipe::kMatrix;
    case Pipe::kMatrix: return from == Pipe::kFixpipe && maker != EventMaker::kUnitFlag;
    default: return false;
  }
}

std::string_view NameOfWait(Pipe from, Pipe to) {
  static const auto kNames = [] {
    std::array<std::array<std::string, kPipeCount + 1>, kPipeCount + 1> names;
    for (size_t a = 0; a <= kPipeCount; ++a) {
      for (size_t b = 0; b <= kPipeCount; ++b)
        names[a][b] = fmt::format("WaitFlag<{}_{}>", Name(static_cast<Pipe>(a)), Name(static_cast<Pipe>(b)));
    }
    return names;
  }();
  return kNames[IndexOf(from)][IndexOf(to)];
}

Pipe OwnPipe(Pipe pipe) { return pipe == Pipe::kAll ? Pipe::kScalar : pipe; }

}  // namespace

void Recorder::RecordOrder(uint32_t line, Pipe from, Pipe to) {
  Record({.line = line, .action = Action::kSet, .pipe = from, .issue = Cost::kIssueEvent, .id = kOwnFlag});
  Record({.line = line, .action = Action::kWait, .pipe = to, .issue = Cost::kIssueEvent, .id = kOwnFlag});
}

void Recorder::OnInsertedEvents(const isa::Plan& plan) {
  for (const PipeOrder::InsertedEvent& event : order_.outcome()->events) {
    barriers_.OnSet(event.from, kOwnFlag);
    barriers_.OnWait(event.to, kOwnFlag);
    if (matmul_depth_ == 0)
      RecordOrder(LineOf(plan.instruction->site, NameOfWait(event.from, event.to), event.to), event.from, event.to);
  }
}

void Recorder::OnEvent(const isa::Plan& plan, Pipe pipe, uint32_t flag, bool sets, EventMaker maker) {
  sets ? barriers_.OnSet(pipe, flag) : barriers_.OnWait(pipe, flag);
  if (matmul_depth_ > 0) return;
  if (flags_.size() <= flag) flags_.resize(flag + 1);
  Step step = {.action = sets ? Action::kSet : Action::kWait,
               .pipe = OwnPipe(pipe),
               .issue = maker == EventMaker::kQueue    ? Cost::kQueueCall
                        : maker == EventMaker::kKernel ? Cost::kIssueEvent
                                                       : Cost::kNone,
               .marks = static_cast<uint8_t>(maker == EventMaker::kUnitFlag ? Step::kByUnitFlag : 0),
               .id = flag};
  if (sets) {
    flags_[flag] = {pipe, seen_};
    last_sets_[IndexOf(pipe)] = seen_;
    step.line = LineOf(plan);
    return Record(step);
  }
  const Flag set = flags_[flag];
  step.line = LineOf(plan.instruction->site, NameOfWait(set.pipe, pipe), pipe);
  if (HandsBack(set.pipe, pipe, maker)) {
    if (waits_.size() <= step.line) waits_.resize(step.line + 1);
    WaitsOfALine& waits = waits_[step.line];
    const bool starts_round = last_sets_[IndexOf(set.pipe)] > waits.last[waits.turn];
    step.value = waits.turn = starts_round ? 0 : std::min(waits.turn + 1, waits.last.size() - 1);
    const uint64_t last_wait = std::exchange(waits.last[waits.turn], seen_);
    if (last_wait != 0 && set.time > last_wait) step.marks |= Step::kReusesBuffer;
    if (last_wait == 0) open_guards_[IndexOf(pipe)] = step.line;
  }
  Record(step);
}

void Recorder::OnControl(const isa::Plan& plan) {
  const Opcode opcode = plan.instruction->opcode;
  switch (opcode) {
    case Opcode::kSetFlag:
    case Opcode::kWaitFlag: {
      const auto& event = plan.As<ControlInstruction>();
      const uint32_t flag =
          (IndexOf(event.from) * (kPipeCount + 1) + IndexOf(event.to)) * kEventIds + event.value % kEventIds;
      return OnEvent(plan, OwnPipe(plan.pipe), flag, opcode == Opcode::kSetFlag, static_cast<EventMaker>(event.mode));
    }
    case Opcode::kLock:
    case Opcode::kUnlock: {
      const auto& mutex = plan.As<ControlInstruction>();
      const bool of_queue = static_cast<MutexUser>(mutex.mode) == MutexUser::kQueue;
      return OnEvent(plan, OwnPipe(plan.pipe), kFirstMutexFlag + mutex.value, opcode == Opcode::kUnlock,
                     of_queue ? EventMaker::kQueue : EventMaker::kKernel);
    }
    case Opcode::kPipeBarrier: {
      if (plan.pipe == Pipe::kScalar || (plan.pipe == Pipe::kVector && IsInFunction(plan.instruction->site))) return;
      const uint32_t line = LineOf(plan);
      barriers_.OnBarrier(plan.pipe, line);
      if (matmul_depth_ == 0)
        Record({.line = line, .action = Action::kBarrier, .pipe = OwnPipe(plan.pipe), .issue = Cost::kIssueEvent});
      return;
    }
    case Opcode::kFlushCache: {
      const auto& flush = plan.As<ScalarInstruction>();
      if (flush.bytes == 0) scalar_cache_ = {};
      scalar_cache_[flush.memory.address / kScalarLineBytes % scalar_cache_.size()] = 0;
      return Record({.line = LineOf(plan), .issue = Cost::kScalarAccess});
    }
    case Opcode::kStartThreads: {
      const std::lock_guard lock(recording_.mutex);
      recording_.threads_at = ascsim::LineOf(plan.instruction->site);
      return;
    }
    default:
      if (matmul_depth_ == 0 && !plan.definition->traits.crosses_cores)
        Record({.line = LineOf(plan.instruction->site, plan.name(), Pipe::kScalar), .issue = Cost::kIssueEvent});
  }
}

// The first work after a wait shows what the wait is for.
void Recorder::SettleGuards(const isa::Plan& plan) {
  const uint32_t guard = std::exchange(open_guards_[IndexOf(plan.pipe)], 0);
  const uint32_t meeting = std::exchange(open_meeting_, 0);
  const Buffer* buffer = core_.buffers().Find(plan.accesses.back().operand->owner);
  const std::lock_guard lock(recording_.mutex);
  if (guard != 0 && buffer != nullptr) {
    std::vector<SourceLine>& buffers = recording_.lines[guard].buffers;
    const SourceLine sized_at = ascsim::LineOf(buffer->sized_at);
    if (std::ranges::count(buffers, sized_at) == 0) buffers.push_back(sized_at);
  }
  if (meeting == 0) return;
  std::optional<bool>& guards = recording_.lines[meeting].guards_buffer;
  guards = guards.value_or(true) && plan.instruction->opcode == Opcode::kFixpipe;
}

uint32_t Recorder::ChannelOf(uint64_t key, const Signal* signal) {
  const std::lock_guard lock(recording_.mutex);
  const auto [entry, is_new] = recording_.channel_numbers.try_emplace(key, recording_.channels.size());
  if (is_new) recording_.channels.emplace_back();
  if (signal != nullptr)
    recording_.channels[entry->second] = {signal->senders, static_cast<uint32_t>(signal->receivers.size())};
  return entry->second;
}

void Recorder::OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken token) {
  barriers_.OnSignal();
  const uint32_t line = LineOf(plan);
  const bool is_flag = plan.instruction->opcode == Opcode::kCrossCoreSet && plan.pipe != Pipe::kAll;
  if (!is_flag) Record({.line = line, .action = Action::kBarrier});
  Record({.line = line,
          .action = Action::kSignal,
          .pipe = is_flag ? plan.pipe : Pipe::kScalar,
          .issue = Cost::kIssueEvent,
          .id = ChannelOf(token.channel, &signal),
          .value = token.generation});
}

void Recorder::OnWaited(const isa::Plan& plan, SyncToken token) {
  const auto& wait = plan.As<ControlInstruction>();
  const bool is_flag = wait.opcode == Opcode::kCrossCoreWait;
  const bool holds_one_pipe = is_flag && isa::InstructionsOf(recording_.soc).signals_one_vector_core;
  const uint32_t line = LineOf(plan);
  if (is_flag && core_.identity().kind == CoreKind::kCube) open_meeting_ = line;
  Record({.line = line,
          .action = Action::kMeet,
          .pipe = holds_one_pipe ? OwnPipe(wait.from) : Pipe::kScalar,
          .issue = Cost::kIssueEvent,
          .id = ChannelOf(token.channel, nullptr),
          .value = token.generation});
}

}  // namespace ascsim::timing
