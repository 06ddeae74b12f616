// For timing: the loads and products with which the device's Matmul object computes what ours computes in one step.
#pragma once

#include "library/matmul/tiles.h"
#include "observers/timing/recorder.h"

namespace ascsim::facade {

inline bool IsTimed() { return timing::Recorder::Current() != nullptr; }

// Each of these does nothing unless the launch is timed.

// The object's L1 holds nothing of use.
void ScheduleProduct(const MatmulState& state, Site site);

// While one lives, timing takes the schedule in place of the core's instructions.
class ScheduledTile {
 public:
  // A product into L0C.
  ScheduledTile(const MatmulState& state, const MatmulMatrices& matrices, const MatmulTile& tile, bool accumulates,
                Site site);
  // The Fixpipe out of it.
  ScheduledTile(const MatmulState& state, const MatmulTile& tile, Space destination, Site site);
  ~ScheduledTile();
  ScheduledTile(const ScheduledTile&) = delete;
  ScheduledTile& operator=(const ScheduledTile&) = delete;

 private:
  const MatmulState* storing_ = nullptr;
  uint32_t fetched_bytes_ = 0;
  Site site_;
};

// A vector core waits for its results: all, or those of the next tile in the workspace.
void ScheduleAwait(const MatmulState& state, Site site);

}  // namespace ascsim::facade
