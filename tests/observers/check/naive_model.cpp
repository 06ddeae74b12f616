#include "observers/check/naive_model.h"

#include <map>

namespace ascsim::test {
namespace {

using Kind = Step::Kind;

class CoreRecorder : public CoreObserver {
 public:
  CoreRecorder(Core& core, std::vector<Step>& steps) : core_(core), steps_(steps) {}

  void Before(const isa::Plan& plan) override {
    const Opcode opcode = plan.instruction->opcode;
    if (opcode == Opcode::kPipeBarrier) Record(Kind::kBarrier);
    if (opcode == Opcode::kSetFlag || opcode == Opcode::kWaitFlag) {
      const auto& flag = plan.As<ControlInstruction>();
      const uint64_t event = static_cast<uint64_t>(flag.from) << 8 | static_cast<uint64_t>(flag.to) << 4 | flag.value;
      Record(opcode == Opcode::kSetFlag ? Kind::kSet : Kind::kWait, {event, counts_[{opcode, event}]++});
    }
    // A Lock waits for the last Unlock of its id.
    if (opcode == Opcode::kLock || opcode == Opcode::kUnlock) {
      const uint64_t mutex = (plan.As<ControlInstruction>().value + 1) << 16;
      uint64_t& unlocks = counts_[{Opcode::kUnlock, mutex}];
      if (opcode == Opcode::kUnlock) ++unlocks;
      Record(opcode == Opcode::kUnlock ? Kind::kSet : Kind::kWait, {mutex, unlocks});
    }
    if (plan.accesses.empty()) return;
    Step& step = Record(Kind::kWork);
    for (const isa::Access& access : plan.accesses) {
      if (access.space == Space::kScratch || access.space == Space::kResults) continue;
      access.region.ForEachRun([&](uintptr_t run) {
        step.bytes.push_back({access.kind, access.space, {run, run + access.region.bytes}});
      });
    }
  }
  void OnSignal(const isa::Plan&, const Signal&, SyncToken token) override { Record(Kind::kSignal, token); }
  void OnWaited(const isa::Plan&, SyncToken token) override { Record(Kind::kWaited, token); }

 private:
  Step& Record(Kind kind, SyncToken name = {}) {
    const bool auto_sync = core_.machine().config().auto_sync && core_.identity().kind == CoreKind::kVector;
    steps_.push_back(
        {kind, core_.index(), core_.instructions(), core_.last().site, core_.plan().pipe, auto_sync, name, {}});
    return steps_.back();
  }

  Core& core_;
  std::vector<Step>& steps_;
  std::map<std::pair<Opcode, uint64_t>, uint64_t> counts_;
};

// Whether two steps touch a byte in a way that needs them ordered. A scalar read is done before `b` is issued.
bool Clash(const Step& a, const Step& b) {
  for (const Step::Bytes& x : a.bytes) {
    if (a.core != b.core && x.space != Space::kGm) continue;
    if (a.core == b.core && a.pipe == Pipe::kScalar && x.kind == isa::AccessKind::kRead) continue;
    for (const Step::Bytes& y : b.bytes) {
      if (x.range.begin >= y.range.end || y.range.begin >= x.range.end) continue;
      if (x.kind != y.kind || x.kind == isa::AccessKind::kWrite) return true;
    }
  }
  return false;
}

// The order of these accesses is kept without any event.
bool IsGiven(const Step& earlier, const Step& later) {
  if (earlier.core != later.core) return false;
  if (earlier.pipe == Pipe::kScalar) return later.pipe == Pipe::kScalar;
  return later.auto_sync && earlier.pipe == Pipe::kVector && later.pipe == Pipe::kVector;
}

}  // namespace

std::unique_ptr<CoreObserver> Recorder::Watch(Core& core) { return std::make_unique<CoreRecorder>(core, steps); }

// `from` comes earlier in the list.
bool NaiveModel::HasEdge(const Step& from, const Step& to) {
  if (from.kind == Kind::kSignal && to.kind == Kind::kWaited) return from.name == to.name;
  if (from.kind == Kind::kFlagWrite) return to.kind == Kind::kPolled && from.name == to.name;
  if (from.core != to.core) return false;
  if (from.kind == Kind::kSet) return to.kind == Kind::kWait && from.name == to.name;
  const bool same_pipe = from.pipe == to.pipe || from.pipe == Pipe::kAll || to.pipe == Pipe::kAll;
  switch (from.kind) {
    case Kind::kWork:
      if (to.kind == Kind::kSignal && from.pipe == Pipe::kScalar) return true;
      return same_pipe && (to.kind == Kind::kSet || to.kind == Kind::kSignal ||
                           (to.kind == Kind::kBarrier && to.pipe != Pipe::kScalar));
    case Kind::kWait: return same_pipe || from.pipe == Pipe::kScalar;
    case Kind::kBarrier: return same_pipe;
    default: return from.kind == Kind::kWaited || from.kind == Kind::kPolled;
  }
}

NaiveModel::Ancestors NaiveModel::AncestorsOf(const Step& step) const {
  Ancestors ancestors;
  for (size_t i = steps_.size(); i-- > 0;) {
    if (!ancestors[i] && HasEdge(steps_[i], step)) ancestors.set(i) |= ancestors_[i];
  }
  return ancestors;
}

void NaiveModel::Append(const Step& step) {
  ancestors_.push_back(AncestorsOf(step));
  steps_.push_back(step);
}

NaiveModel::Verdict NaiveModel::Add(const Step& step) {
  Verdict verdict;
  Ancestors ancestors = AncestorsOf(step);
  for (size_t i = steps_.size(); i-- > 0 && step.kind == Kind::kWork;) {
    const Step& earlier = steps_[i];
    if (earlier.kind != Kind::kWork || ancestors[i] || IsGiven(earlier, step) || !Clash(earlier, step)) continue;
    if (earlier.core != step.core) {
      verdict.core_race = true;
    } else if (!step.auto_sync || (earlier.pipe != Pipe::kScalar && step.pipe != Pipe::kScalar)) {
      verdict.pipe_race = true;
    } else {
      const SyncToken name = {UINT64_MAX, steps_.size()};
      Append({Kind::kSet, step.core, 0, Site(), earlier.pipe, true, name, {}});
      Append({Kind::kWait, step.core, 0, Site(), step.pipe, true, name, {}});
      ancestors = AncestorsOf(step);
    }
  }
  ancestors_.push_back(ancestors);
  steps_.push_back(step);
  return verdict;
}

}  // namespace ascsim::test
