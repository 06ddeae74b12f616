#include "observers/check/replay.h"

#include <algorithm>

#include "base/hash.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "machine/mute.h"
#include "machine/strided_set.h"

namespace ascsim::check {
namespace {

// A write through a raw pointer gives no notice, so whole allocations are saved ahead, smallest first, up to this sum.
constexpr uint64_t kMostBytesSavedAhead = 256 << 20;

constexpr uint64_t kSpareInstructionsPerCore = 1 << 18;

}  // namespace

// Saves what an instruction is about to overwrite, and counts the instructions.
class Replay::Supervisor final : public Observer {
 public:
  explicit Supervisor(Replay& replay) : replay_(replay) {}
  std::unique_ptr<CoreObserver> Watch(Core&) override { return std::make_unique<OfCore>(replay_); }

 private:
  class OfCore final : public CoreObserver {
   public:
    explicit OfCore(Replay& replay) : replay_(replay) { kernel_output_is_muted = true; }
    ~OfCore() override { kernel_output_is_muted = false; }

    bool IgnoresRegisters() const override { return true; }

    void Before(const isa::Plan& plan) override {
      // The first run may have made these with no instruction, so they are not in the allowance.
      if (std::ranges::count(plan.accesses, Space::kRegisters, &isa::Access::space) > 0) return;
      if (replay_.instructions_left_ == 0) isa::Refuse(Code::kDeadlock, "a replay of the launch does not end");
      --replay_.instructions_left_;
      for (const isa::Access& access : plan.accesses) {
        const bool may_write =
            access.kind != isa::AccessKind::kRead || plan.instruction->opcode == Opcode::kScalarReference;
        if (!may_write || access.allocation == nullptr) continue;
        StridedSet(access).ForEachRun(
            [&](ByteRange run) { replay_.Protect(*access.allocation, run, isa::BytesReplacedAt(plan, run.begin)); });
      }
    }

   private:
    Replay& replay_;
  };

  Replay& replay_;
};

Replay::Replay(Machine& machine, const Overwrites& overwrites)
    : machine_(machine),
      overwrites_(overwrites),
      allowance_(4 * machine.instructions() +
                 kSpareInstructionsPerCore * std::min<size_t>(machine.cores().size(), 128)) {
  std::vector<GmAllocation*> own;
  for (const auto& allocation : machine.gm().allocations()) {
    overwrites.InitialBytes(*allocation).ForEachRun([&](ByteRange run) {
      final_[allocation.get()].Save(run, allocation->data() + run.begin);
    });
    if (allocation->BelongsToThisThread() && allocation->role() != BufferRole::kInput) own.push_back(allocation.get());
  }
  std::ranges::stable_sort(own, {}, &GmAllocation::size);
  uint64_t bytes = 0;
  for (GmAllocation* allocation : own) {
    bytes += allocation->size();
    if (bytes > kMostBytesSavedAhead) break;
    Protect(*allocation, allocation->with_slack());
    const std::lock_guard lock(allocation->shadow().mutex);
    allocation->shadow().bytes.AdoptRawWrites(allocation->range());
  }
}

Replay::~Replay() { RestoreFinal(); }

void Replay::RestoreFinal() const {
  for (const auto& [allocation, saved] : final_) saved.Restore(allocation->data());
}

void Replay::Protect(GmAllocation& allocation, ByteRange range, const uint8_t* bytes) {
  if (!isa::Overlap(range, allocation.with_slack())) return;
  const ByteRange inside = isa::Intersection(range, allocation.with_slack());
  const uint64_t first = inside.begin - allocation.range().begin;
  final_[&allocation].Save({first, first + inside.size()},
                           bytes != nullptr ? bytes + (inside.begin - range.begin) : allocation.data() + first);
}

bool Replay::Run(std::shared_ptr<Observer> observer) {
  RestoreFinal();
  for (const auto& allocation : machine_.gm().allocations()) {
    overwrites_.InitialBytes(*allocation).Restore(allocation->data());
  }
  LaunchConfig config = machine_.config();
  config.run.threads = 1;
  config.run.check = false;
  ExtendAllowance();
  const LaunchResult result =
      Machine(config, {std::make_shared<Supervisor>(*this), std::move(observer)}, machine_.gm()).Run(machine_.kernel());
  if (result.cancelled) Fail("the run was cancelled");
  return result.completed();
}

std::string Replay::HashOfOutputs() const {
  Hasher hasher;
  for (const auto& entry : final_) {
    GmAllocation& allocation = *entry.first;
    if (allocation.role() != BufferRole::kOutput && allocation.role() != BufferRole::kUnknown) continue;
    const uint64_t base = allocation.range().begin;
    std::vector<ByteRange> defined;
    const std::lock_guard lock(allocation.shadow().mutex);
    entry.second.ForEachRun([&](ByteRange run) {
      allocation.shadow().bytes.AppendDefined({base + run.begin, base + std::min(run.end, allocation.size())}, defined);
    });
    for (const ByteRange run : defined) hasher.Add(reinterpret_cast<const void*>(run.begin), run.size());
  }
  return hasher.Hex();
}

}  // namespace ascsim::check
