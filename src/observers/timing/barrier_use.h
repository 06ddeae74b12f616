// Which of a core's barriers order something that its events do not.
//
// Two accesses that conflict, and that neither events nor a needed barrier order, need the last barrier between them.
// So all other barriers can go at once. In doubt, a barrier counts as needed.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "isa/plan.h"

namespace ascsim::timing {

class BarrierUse {
 public:
  void OnAccess(Pipe pipe, ByteRange bytes, bool writes);
  void OnSet(Pipe pipe, uint32_t flag);
  void OnWait(Pipe pipe, uint32_t flag);
  void OnBarrier(Pipe pipe, uint32_t line);
  // Another core may take this for a sign that all earlier work is done.
  void OnSignal();

  // By their lines.
  const std::set<uint32_t>& needed() const { return needed_; }

 private:
  using Clock = std::array<uint64_t, kPipeCount>;

  struct Touch {
    ByteRange bytes;
    bool writes;
    uint64_t first;  // The times of the earliest and the latest access that it stands for.
    uint64_t last;
  };

  struct Barrier {
    uint32_t line = 0;
    uint64_t time = 0;
    bool is_needed = true;
  };

  void Need(size_t scope);
  void Remember(size_t pipe, ByteRange bytes, bool writes);
  Clock KnownTo(size_t pipe) const;

  uint64_t now_ = 0;
  std::array<Clock, kPipeCount> known_{};  // By events, and by the barriers that are needed.
  std::vector<Clock> flags_;
  std::array<std::vector<Touch>, kPipeCount> touches_;
  std::array<Barrier, kPipeCount + 1> last_;  // Of each pipe, and of all.
  std::set<uint32_t> needed_;
};

}  // namespace ascsim::timing
