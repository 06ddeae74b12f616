// Decides when a launch has to be stopped from outside.
#pragma once

#include <atomic>
#include <chrono>

#include "ascsim/launch.h"

namespace ascsim {

class Watchdog {
 public:
  enum class Verdict : uint8_t { kGoOn, kCancelled, kSpinning, kOverTime };

  static constexpr std::chrono::milliseconds kTick{20};

  explicit Watchdog(const RunOptions& options);

  // Called by the launching thread, every kTick.
  void Tick();

  // A core has written GM, or has returned.
  void NoteProgress() {
    if (!progressed_.load(std::memory_order_relaxed)) progressed_.store(true, std::memory_order_relaxed);
  }

  Verdict verdict() const { return verdict_.load(std::memory_order_relaxed); }
  bool stopped() const { return verdict() != Verdict::kGoOn; }

 private:
  const RunOptions& options_;
  std::atomic<Verdict> verdict_ = Verdict::kGoOn;
  std::atomic<bool> progressed_ = false;
  double cpu_seconds_ = 0;  // Of the process, at the last tick.
  double running_seconds_ = 0;
  double idle_seconds_ = 0;
};

}  // namespace ascsim
