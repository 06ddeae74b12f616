// Runs the recorded steps of all cores against one clock.
#pragma once

#include <functional>

#include "observers/timing/critical_path.h"
#include "observers/timing/recording.h"

namespace ascsim::timing {

// A change to the kernel whose gain is wanted.
struct Change {
  bool adds_buffers = false;
  bool drops_bank_conflicts = false;
  bool fills_requests = false;  // Rows are long enough to use their lines.
  bool aligns_rows = false;
  bool vectorizes = false;
  bool keeps_lines_in_l2 = false;
  bool doubles_vector_cores = false;
  std::vector<bool> dropped_barriers;  // By line, or empty. So is the next.
  std::vector<float> fixed_shares;  // What remains of the fixed costs of a line's calls, if they are fewer and longer.
  std::vector<bool> bypassing;      // By allocation, or empty: reads of these.
};

// All times are in cycles, and all sums are over the cores.
struct LineTimes {
  uint64_t count = 0;
  uint32_t cores = 0;  // That run it.
  double busy = 0;
  double issue = 0;
  double stall = 0;
  double reuse_wait = 0;  // For the buffer of the last round.
  double barrier_wait = 0;
  uint64_t bytes = 0;
  uint64_t rows = 0;
  uint64_t requests = 0;
  uint64_t extra_lines = 0;
  uint64_t evicted_misses = 0;
  bool is_on_elements = false;
};

struct CoreTimes {
  double start = 0;
  double end = 0;
  std::array<double, kPipeCount> busy{};
  double arithmetic = 0;  // What its Cube or vector unit takes at the documented rate.
};

struct AllocationTimes {
  uint64_t read_requests = 0;
  uint64_t read_misses = 0;
};

struct Outcome {
  double end = 0;
  std::vector<CoreTimes> cores;
  std::vector<LineTimes> lines;
  std::vector<AllocationTimes> allocations;
  std::vector<PathShare> path;  // By line, if it was asked for.
  uint64_t read_bytes = 0;
  uint64_t written_bytes = 0;
  uint64_t slices = 0;
  double distinct_read_bytes = 0;  // These and the rest are in whole lines.
  double distinct_written_bytes = 0;
  double l2_bytes = 0;
  double l2_load = 0;  // As many bytes as would take L2 as long at its full rate.
  double hbm_read_bytes = 0;
  double hbm_written_bytes = 0;
};

struct Request {
  chips::CostValues costs;
  bool warm = false;  // L2 holds what an earlier run of the launch left.
  Change change;
  bool follows_path = false;
  std::function<void(uint32_t core, Pipe pipe, uint32_t line, double start, double end)> on_slice;
};

Outcome Replay(const Recording& recording, const Request& request);

// How long HBM and L2 take for their bytes, at their full rates.
std::pair<double, double> SharedCycles(const chips::CostValues& costs, const Outcome& outcome);

// With the part of the launch that is outside the cores.
double Microseconds(const Recording& recording, const chips::CostValues& costs, double end);

}  // namespace ascsim::timing
