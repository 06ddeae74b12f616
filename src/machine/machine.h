// One launch: the cores of a chip, and what they share.
#pragma once

#include <pthread.h>

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "ascsim/kernel/runtime.h"
#include "ascsim/launch.h"
#include "machine/core_order.h"
#include "machine/findings.h"
#include "machine/gm_allocation.h"
#include "machine/parcels.h"
#include "machine/scheduler.h"
#include "machine/shared_buffers.h"
#include "machine/watchdog.h"

namespace ascsim {

namespace isa {
class DecodeCache;
}

class Core;

// How a core's run ended.
struct CoreEnd {
  enum class Kind : uint8_t { kNeverStarted, kReturned, kFaulted, kStuck };

  Kind kind = Kind::kNeverStarted;
  Site site;         // For kStuck: the wait,
  std::string wait;  // and its description.
};

class Machine {
 public:
  // Throws Error for a configuration that the chip cannot launch.
  Machine(const LaunchConfig& config, std::vector<std::shared_ptr<Observer>> observers)
      : Machine(config, std::move(observers), GmView(config.image)) {}
  Machine(const LaunchConfig& config, std::vector<std::shared_ptr<Observer>> observers, GmView gm);

  LaunchResult Run(const std::function<void()>& kernel);

  const LaunchConfig& config() const { return config_; }
  const std::function<void()>& kernel() const { return *kernel_; }  // While it runs.
  const GmView& gm() const { return gm_; }
  const std::vector<std::shared_ptr<Observer>>& observers() const { return observers_; }

  // By core index: block after block, each with its cube core first.
  const std::vector<CoreIdentity>& cores() const { return cores_; }
  std::string NameOf(uint32_t core) const;  // Such as "block 3" or "block 3, vector core 1".
  uint32_t resident_blocks() const;         // How many the chip holds at a time.

  // These three are for the launching thread, while no core runs.
  Findings& findings() { return findings_; }
  const std::vector<CoreEnd>& ends() const { return ends_; }
  uint64_t instructions() const { return result_.instructions; }

  Scheduler& scheduler() { return *scheduler_; }
  CoreOrder& core_order() { return core_order_; }
  Parcels& parcels() { return parcels_; }
  SharedBuffers& shared_buffers() { return shared_buffers_; }
  std::mutex& atomic_mutex() { return atomic_mutex_; }
  bool faulted() const { return faulted_.load(std::memory_order_relaxed); }
  Watchdog& watchdog() { return watchdog_; }

 private:
  void RunCore(uint32_t index, LocalMemories& memories, const std::function<void()>& kernel);
  void Watch();

  const LaunchConfig& config_;
  const std::vector<std::shared_ptr<Observer>> observers_;
  const GmView gm_;
  const std::vector<CoreIdentity> cores_;
  const std::function<void()>* kernel_ = nullptr;
  std::optional<Scheduler> scheduler_;
  CoreOrder core_order_;
  Parcels parcels_;
  SharedBuffers shared_buffers_;
  std::mutex atomic_mutex_;
  std::atomic<bool> faulted_ = false;
  Watchdog watchdog_;

  std::mutex results_mutex_;
  std::vector<pthread_t> threads_;  // Those that have a core.
  // The cores of one kind that a worker runs have the same memories, so each learns from those before it.
  std::map<std::pair<const LocalMemories*, CoreKind>, std::shared_ptr<isa::DecodeCache>> decode_caches_;
  Findings findings_;
  std::vector<CoreEnd> ends_;
  LaunchResult result_;
};

}  // namespace ascsim
