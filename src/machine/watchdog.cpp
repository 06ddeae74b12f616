#include "machine/watchdog.h"

#include <algorithm>
#include <ctime>
#include <utility>

namespace ascsim {

Watchdog::Watchdog(const RunOptions& options) : options_(options) {
  if (options.cancel != nullptr && *options.cancel) verdict_ = Verdict::kCancelled;
}

void Watchdog::Tick() {
  if (stopped()) return;
  // Only time on a CPU counts, so neither a breakpoint nor a busy host brings a limit closer.
  const double now = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const double seconds = std::min(now - std::exchange(cpu_seconds_, now), std::chrono::duration<double>(kTick).count());
  running_seconds_ += seconds;
  idle_seconds_ = progressed_.exchange(false, std::memory_order_relaxed) ? 0 : idle_seconds_ + seconds;
  if (options_.cancel != nullptr && *options_.cancel) {
    verdict_ = Verdict::kCancelled;
  } else if (options_.spin_limit > 0 && idle_seconds_ > options_.spin_limit) {
    verdict_ = Verdict::kSpinning;
  } else if (options_.time_limit > 0 && running_seconds_ > options_.time_limit) {
    verdict_ = Verdict::kOverTime;
  }
}

}  // namespace ascsim
