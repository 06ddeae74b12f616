// Running a kernel on the simulated chip.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "ascsim/diagnostic.h"
#include "ascsim/evidence.h"
#include "ascsim/global_memory.h"
#include "ascsim/settings.h"
#include "ascsim/soc.h"

namespace ascsim {

class Observer;

// How the host runs a launch. None of this changes the result of a correct kernel.
struct RunOptions {
  // Throws Error for a bad value.
  static RunOptions From(const Settings& settings);
  static RunOptions FromEnvironment() { return From(Settings::FromEnvironment()); }

  uint32_t threads = 0;  // Cores that run at a time: 0 is one per host CPU, and 1 is the serial schedule.
  bool check = true;
  bool fast_paths = true;                              // Off, each instruction runs lane by lane from its definition.
  std::map<Code, std::optional<Severity>> severities;  // Overrides by code; no value silences it.
  std::vector<uint32_t> only_blocks;                   // Empty runs them all.
  // In seconds on a CPU, and 0 for none: how long all cores may go without writing GM or returning, and the whole
  // launch.
  double spin_limit = 30;
  double time_limit = 3600;
  const std::atomic<bool>* cancel = nullptr;         // Setting it ends the launch early.
  std::vector<std::shared_ptr<Observer>> observers;  // Beyond the checks.
  bool json_diagnostics = false;                     // How findings are printed.
  bool break_at_findings = false;                    // Under a debugger.
};

struct LaunchConfig {
  Soc soc = FindSoc();
  KernelType kernel_type = KernelType::kVector;
  uint32_t blocks = 1;
  uint64_t tiling_key = 0;
  bool auto_sync = true;         // Whether the vendor's compiler adds its events and barriers.
  uint8_t* workspace = nullptr;  // What GetSysWorkSpacePtr returns.
  const void* image = nullptr;   // Any address in the kernel's binary, whose constants then count as GM.
  RunOptions run = RunOptions::FromEnvironment();
  SyncUnit sync_unit = SyncUnit::kOn;
};

struct LaunchResult {
  std::vector<Diagnostic> diagnostics;  // Sorted by core and instruction, with repeats folded.
  EvidenceRecord evidence;
  uint64_t instructions = 0;
  bool cancelled = false;

  // Whether every core ran to its end, so that the outputs mean something.
  bool completed() const { return !cancelled && !Reaches(diagnostics, Severity::kFatal); }
};

// Calls `kernel` once on each core, and returns when all have ended. Faults of the kernel come back as diagnostics;
// a bad configuration throws Error. Launches from several threads are independent. After a race or an unspecified
// value, the checks may replay the launch, and so call `kernel` again.
LaunchResult Launch(const LaunchConfig& config, const std::function<void()>& kernel);

}  // namespace ascsim
