#include "observers/check/polls.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "isa/scalar.h"
#include "machine/core.h"
#include "observers/check/late_writes.h"
#include "observers/check/read_loop.h"
#include "observers/check/replay.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

using isa::AccessKind;

// A loop waits if it reads unchanged bytes this often. The first number is for all its reads together, and is one that
// no loop counts to. The second is for each read, on a line that has been seen to poll.
constexpr uint64_t kRepeatsThatShowAWait = 6151;
constexpr uint64_t kRepeatsOfAKnownPoll = 8;

// A loop that goes on for this long after its last write has arrived, and then ends, was only counting.
constexpr uint64_t kRepeatsThatShowACount = 16;

// What the cores of one replay share.
struct PollReplay {
  Replay& replay;
  PolledWords& polled;
  const std::set<const GmAllocation*>& contested;  // Where reads race with writes.
  LateWrites writes;
  std::set<Line> polling_lines;

  // These two are for the second replay.
  std::unique_ptr<LaunchState> launch;
  Findings* findings = nullptr;
};

class PollingCore final : public CoreObserver {
 public:
  PollingCore(Core& core, PollReplay& shared) : core_(core), shared_(shared), order_(core.TrackPipeOrder()) {
    if (shared.launch != nullptr) traffic_.emplace(core, *shared.launch, order_);
    shared.writes.OnStart(core.index(), order_.known());
  }
  ~PollingCore() override {
    shared_.writes.Restore();
    shared_.writes.OnEnd(core_.index());
  }

  void Before(const isa::Plan& plan) override {
    shared_.writes.Restore();
    SettleReference();
    const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
    if (stamp.opcode == Opcode::kFlushCache) return OnFlush(plan.As<ScalarInstruction>());
    if (stamp.opcode == Opcode::kThreadFence && traffic_) traffic_->OnThreadFence();
    // These may let other cores run, so they come before anything is saved or shown.
    for (const isa::Access& access : plan.accesses) {
      if (IsInAllocation(access)) {
        access.kind == AccessKind::kRead ? OnRead(plan, access, stamp) : OnWrite(access);
      } else if (access.kind == AccessKind::kRead) {
        loop_.OnLocalRead(access.extent);
      }
    }
    for (const isa::Access& access : plan.accesses) {
      if (!IsInAllocation(access)) continue;
      if (access.kind != AccessKind::kRead) {
        StridedSet(access).ForEachRun([&](ByteRange run) { SaveOldBytes(access, run); });
      } else if (MayBePoll(access, stamp.site)) {
        shared_.writes.Show(core_.index(), access.extent);
      }
      if (traffic_) traffic_->OnAccess(plan, access, stamp);
      if (stamp.opcode == Opcode::kScalarReference && MayBeFlag(access, access.extent)) {
        reference_release_ = Release(Pipe::kScalar);
      }
    }
  }

  void After(const isa::Plan& plan) override {
    if (traffic_) traffic_->After(plan);
    if (overwritten_.empty()) return;
    const Stamp stamp = {core_.instructions(), plan.instruction->site, plan.instruction->opcode};
    if (isa::IsCachedStore(stamp.opcode)) WriteThrough(plan.accesses[0], stamp);
    const PipeOrder::Release release = Release(plan.pipe);
    const size_t slot = plan.pipe == Pipe::kScalar ? kIssueSlot : SlotOf(plan.pipe);
    for (Overwritten& old : overwritten_) {
      shared_.writes.Add(old.range, {core_.index(), slot, stamp.time, old.is_atomic, std::move(old.bytes), release});
    }
    overwritten_.clear();
  }

  void OnSignal(const isa::Plan& plan, const Signal& signal, SyncToken) override {
    EndLoop();
    if (traffic_) traffic_->OnSignal(plan, signal);
  }
  void OnWaited(const isa::Plan&, SyncToken) override {
    EndLoop();
    ReportUnflushedFlags();
    if (traffic_) traffic_->HandIn();
  }
  void OnReturn() override {
    shared_.writes.Restore();
    SettleReference();
    EndLoop();
    ReportUnflushedFlags();
    if (traffic_) traffic_->OnReturn();
  }

 private:
  struct Overwritten {
    ByteRange range;
    bool is_atomic;
    std::vector<uint8_t> bytes;
  };

  bool is_searching() const { return !traffic_; }

  bool MayBePoll(const isa::Access& read, Site site) const {
    if (is_searching()) return shared_.contested.contains(read.allocation);
    return shared_.polled.IsPoll(site, *read.allocation, {read.extent.begin, read.extent.begin + 1});
  }
  bool MayBeFlag(const isa::Access& write, ByteRange run) const {
    return run.size() <= LateWrites::kLongestBytes &&
           (is_searching() ? shared_.contested.contains(write.allocation)
                           : shared_.polled.TouchesFlag(*write.allocation, run));
  }

  void GiveWay() { core_.machine().scheduler().GiveWay(core_.index()); }

  PipeOrder::Release Release(Pipe pipe) {
    PipeOrder::Release release = order_.ReleaseBefore(pipe);
    if (traffic_) traffic_->HandIn();
    return release;
  }

  void OnWrite(const isa::Access& write) {
    EndLoop();
    if (MayBeFlag(write, write.extent) && shared_.writes.HasBacklog(write.extent)) GiveWay();
    shared_.writes.Restore();
  }

  void SaveOldBytes(const isa::Access& write, ByteRange run) {
    if (!MayBeFlag(write, run)) return shared_.writes.Forget(run);
    if (!is_searching()) shared_.polled.AddFlag(*write.allocation, run);
    const uint8_t* bytes = isa::BytesReplacedAt(core_.plan(), run.begin);
    overwritten_.push_back({run, write.kind == AccessKind::kAtomic, {bytes, bytes + run.size()}});
  }

  void SettleReference() {
    const PipeOrder::Outcome* outcome = order_.outcome();
    if (outcome == nullptr || !outcome->reference) return;
    const PipeOrder::Reference& reference = *outcome->reference;
    const std::optional<PipeOrder::Release> release = std::exchange(reference_release_, std::nullopt);
    if (reference.access.kind == AccessKind::kRead || !IsInAllocation(reference.access)) return;
    EndLoop();
    if (traffic_) traffic_->OnWriteThroughReference(reference);
    const ByteRange range = reference.access.extent;
    if (!release || range.size() > sizeof(reference.old_bits)) return;
    WriteThrough(reference.access, reference.stamp);
    Release(Pipe::kScalar);  // Only to hand in the write.
    const auto* old = reinterpret_cast<const uint8_t*>(&reference.old_bits);
    shared_.writes.Add(range,
                       {core_.index(), kIssueSlot, reference.stamp.time, false, {old, old + range.size()}, *release});
  }

  // Whoever sees the flag sees its whole line, which may leave the cache from the store on.
  void WriteThrough(const isa::Access& store, const Stamp& stamp) {
    if (is_searching()) return;
    traffic_->cache().DropLineAt(store.extent.begin, stamp.time);
    unflushed_flags_[store.extent.begin] = stamp;
  }

  void OnFlush(const ScalarInstruction& flush) {
    loop_.OnFlush(flush);
    std::erase_if(unflushed_flags_, [&](const auto& flag) { return ScalarCache::Drops(flush, flag.first); });
    if (traffic_) traffic_->cache().OnFlush(flush, core_.instructions());
  }

  void OnRead(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp) {
    const ReadLoop::Read* read = loop_.Repeat(access, stamp);
    if (read == nullptr) {
      ConfirmPolls();
      return loop_.Add(plan, access, stamp);
    }
    if (read->count % kRepeatsOfAKnownPoll != 0) return;
    const bool is_known =
        is_searching() ? shared_.polling_lines.contains(KeyOf(stamp.site)) : MayBePoll(access, stamp.site);
    is_on_trial_ |= is_searching() && !is_known && loop_.repeats() >= kRepeatsThatShowAWait;
    if (!is_known && !is_on_trial_) return;
    ReportUnflushedFlags();
    if (DeliverNextWrites()) return;
    GiveWay();
    shared_.writes.Restore();
  }

  bool DeliverNextWrites() {
    std::vector<PipeOrder::Release> learned;
    std::vector<const ReadLoop::Read*> polls;
    for (const ReadLoop::Read* read : loop_.body()) {
      if (2 * read->count < kRepeatsOfAKnownPoll) continue;
      polls.push_back(read);
      const size_t before = learned.size();
      shared_.writes.Deliver(core_.index(), read->Awaited(), learned);
      if (learned.size() > before) CheckFreshness(*read);
    }
    if (learned.empty()) return false;
    if (is_searching()) suspects_.insert(polls.begin(), polls.end());
    order_.Acquire(learned);
    if (traffic_) traffic_->HandIn();
    shared_.replay.ExtendAllowance();
    loop_.Restart();
    return true;
  }

  // The core has gone on to something else.
  void ConfirmPolls() {
    const auto has_counted = [](const ReadLoop::Read* read) { return read->count > kRepeatsThatShowACount; };
    if (std::exchange(is_on_trial_, false) && std::ranges::any_of(loop_.body(), has_counted)) suspects_.clear();
    for (const ReadLoop::Read* poll : suspects_) {
      shared_.polling_lines.insert(KeyOf(poll->stamp.site));
      loop_.ForEachAlike(*poll, [&](const ReadLoop::Read& read) {
        read.bytes.ForEachRun([&](ByteRange run) { shared_.polled.AddPoll(read.stamp.site, *read.allocation, run); });
      });
    }
    suspects_.clear();
  }

  void EndLoop() {
    ConfirmPolls();
    loop_.Clear();
  }

  void CheckFreshness(const ReadLoop::Read& poll) {
    if (poll.is_flushed || !isa::IsCachedLoad(poll.stamp.opcode)) return;
    Report(Severity::kError, poll.stamp, "{} polls a line of the scalar cache, and may never see another core's write",
           "call DataCacheCleanAndInvalid inside the loop, or read with ReadGmByPassDCache");
  }

  void ReportUnflushedFlags() {
    for (const auto& flag : std::exchange(unflushed_flags_, {})) {
      Report(Severity::kWarning, flag.second, "{} may leave in the scalar cache a flag that another core polls",
             "call DataCacheCleanAndInvalid after the store");
    }
  }

  void Report(Severity severity, const Stamp& stamp, std::string_view text, std::string_view help) {
    Diagnostic* found = is_searching() ? nullptr : shared_.findings->Add({Code::kCacheLine, severity, stamp.site});
    if (found == nullptr) return;
    found->text = fmt::format(fmt::runtime(text), NameOf(stamp.opcode));
    found->help = help;
    found->context = "on " + core_.machine().NameOf(core_.index());
    found->core = core_.index();
    found->instruction = stamp.time;
    Announce(*found, core_.run_options());
  }

  Core& core_;
  PollReplay& shared_;
  PipeOrder& order_;
  std::optional<GmTraffic> traffic_;
  ReadLoop loop_;
  bool is_on_trial_ = false;                   // The loop waits, on a line that has not been seen to poll.
  std::set<const ReadLoop::Read*> suspects_;   // Its reads, once a write has arrived for them.
  std::vector<Overwritten> overwritten_;       // By the present instruction.
  std::map<uint64_t, Stamp> unflushed_flags_;  // By address.
  std::optional<PipeOrder::Release> reference_release_;
};

class PollObserver final : public Observer {
 public:
  explicit PollObserver(PollReplay& shared) : shared_(shared) {}
  std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<PollingCore>(core, shared_); }

 private:
  PollReplay& shared_;
};

}  // namespace

bool ReportRacesAroundPolls(Machine& machine, const LaunchState& launch) {
  const std::set<const GmAllocation*>& contested = launch.races.contested();
  if (contested.empty()) return false;
  Replay replay(machine, launch.overwrites);
  PolledWords polled;
  {
    // Late data may derail a faulty kernel. The polls that were found until then are polls all the same.
    PollReplay search = {replay, polled, contested, LateWrites(machine.cores().size())};
    replay.Run(std::make_shared<PollObserver>(search));
  }
  if (polled.empty()) return false;

  Findings findings(machine.config().run.severities);
  PollReplay check = {replay, polled, contested, LateWrites(machine.cores().size())};
  check.launch = std::make_unique<LaunchState>(machine, &polled);
  check.findings = &findings;
  if (!replay.Run(std::make_shared<PollObserver>(check))) return false;
  machine.findings().Merge(std::move(findings));
  check.launch->races.Finish();
  check.launch->races.Report();
  return true;
}

}  // namespace ascsim::check
