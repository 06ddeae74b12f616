#include "observers/check/unspecified_values.h"

#include <algorithm>
#include <cstring>

#include "machine/core.h"
#include "machine/scalar_faults.h"

namespace ascsim::check {
namespace {

constexpr size_t kLargestRefilledBytes = 64 << 20;

// What a replay has in the place of unspecified values. No value leaves them as they were.
struct StandIns {
  std::optional<int64_t> quotient;
  std::optional<uint8_t> unwritten_byte;
};

struct Trial {
  Code code;
  std::array<StandIns, 2> stand_ins;
  std::string_view note;
};

// As floats these bytes are finite and positive, like the poison, so that zero times any of them is the same.
constexpr Trial kTrials[] = {{Code::kDivideByZero,
                              {{{.quotient = -1}, {.quotient = 3}}},
                              "an output changes with the result of such a division"},
                             {Code::kUninitialized,
                              {{{.unwritten_byte = 0x00}, {.unwritten_byte = 0x3D}}},
                              "an output changes with what unwritten memory holds"}};

using UnwrittenRuns = std::vector<std::pair<GmAllocation*, ByteRange>>;

UnwrittenRuns UnwrittenInGm(const Machine& machine) {
  UnwrittenRuns unwritten;
  for (const auto& allocation : machine.gm().allocations()) {
    if (!allocation->BelongsToThisThread() || allocation->size() > kLargestRefilledBytes) continue;
    GmShadow& shadow = allocation->shadow();
    const std::lock_guard lock(shadow.mutex);
    std::vector<ByteRange> runs;
    if (shadow.tainted_bytes_were_read) shadow.bytes.AppendUnwritten(allocation->with_slack(), runs);
    for (const ByteRange run : runs) unwritten.emplace_back(allocation.get(), run);
  }
  return unwritten;
}

class Substitution final : public Observer {
 public:
  Substitution(StandIns stand_ins, Replay& replay, const UnwrittenRuns& unwritten)
      : stand_ins_(stand_ins), replay_(replay), unwritten_(unwritten) {}

  void OnStart(Machine&) override {
    if (!stand_ins_.unwritten_byte) return;
    for (const auto& [allocation, run] : unwritten_) {
      replay_.Protect(*allocation, run);
      std::memset(reinterpret_cast<void*>(run.begin), *stand_ins_.unwritten_byte, run.size());
    }
  }

  std::unique_ptr<CoreObserver> Watch(Core& core) override {
    if (stand_ins_.quotient) SetResultOfDivisionByZero(core, *stand_ins_.quotient);
    if (stand_ins_.unwritten_byte && core.identity().kind == CoreKind::kVector) {
      UnspecifiedByte(core) = *stand_ins_.unwritten_byte;
      std::memset(reinterpret_cast<void*>(core.Base(Space::kUb)), *stand_ins_.unwritten_byte,
                  core.plan().soc->Capacity(Space::kUb));
    }
    return nullptr;
  }

 private:
  const StandIns stand_ins_;
  Replay& replay_;
  const UnwrittenRuns& unwritten_;
};

}  // namespace

void JudgeUnspecifiedValues(Machine& machine, const Overwrites& overwrites) {
  for (const Trial& trial : kTrials) {
    if (!machine.findings().HasWarningByDefault(trial.code)) continue;
    const UnwrittenRuns unwritten = UnwrittenInGm(machine);
    Replay replay(machine, overwrites);
    const auto outputs = [&](StandIns stand_ins) {
      return replay.Run(std::make_shared<Substitution>(stand_ins, replay, unwritten)) ? replay.HashOfOutputs() : "";
    };
    const std::array others = {outputs(trial.stand_ins[0]), outputs(trial.stand_ins[1])};
    // The launch's own outputs would not do: it may have had another schedule, and a replay lacks some of its inputs.
    const std::string usual = outputs({});
    if (!usual.empty() && std::ranges::count(others, usual) < std::ssize(others)) {
      machine.findings().MakeErrors(trial.code, trial.note);
    }
  }
}

}  // namespace ascsim::check
