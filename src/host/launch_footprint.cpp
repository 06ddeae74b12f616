#include "host/launch_footprint.h"

#include <algorithm>
#include <tuple>

#include "machine/core.h"
#include "machine/pipe_order.h"

namespace ascsim::program {

class LaunchFootprint::Watcher final : public CoreObserver {
 public:
  Watcher(LaunchFootprint& launch, const PipeOrder& order) : launch_(launch), order_(order) {}

  ByteRange UninterestingLoads(const isa::Access& /*load*/) override { return {0, UINT64_MAX}; }
  bool SkipsRoutine() const override { return true; }
  bool IgnoresRegisters() const override { return true; }

  void OnReturn() override {
    const std::lock_guard lock(launch_.mutex_);
    for (const PipeOrder::Zone* zone : order_.gm_zones()) {
      for (const PipeOrder::Track& track : zone->tracks) {
        for (const Record& record : track.log.Since(0)) launch_.uses_.push_back({record.footprint, track.kind});
      }
    }
  }

 private:
  LaunchFootprint& launch_;
  const PipeOrder& order_;
};

std::unique_ptr<CoreObserver> LaunchFootprint::Watch(Core& core) {
  return std::make_unique<Watcher>(*this, core.TrackPipeOrder());
}

// The cores' shares of a tensor merge, as a rule into one set.
std::vector<MemoryUse> LaunchFootprint::Take() {
  std::ranges::sort(uses_, {},
                    [](const MemoryUse& use) { return std::tuple(use.kind, use.bytes.begin, use.bytes.end); });
  std::vector<MemoryUse> merged;
  for (const MemoryUse& use : std::exchange(uses_, {})) {
    MemoryUse* last = !merged.empty() && merged.back().kind == use.kind ? &merged.back() : nullptr;
    if (last == nullptr || !(last->bytes.Covers(use.bytes) || last->bytes.Absorb(use.bytes))) merged.push_back(use);
  }
  return merged;
}

}  // namespace ascsim::program
