// Shows the core's observers what threads have touched, as instructions.
#pragma once

#include <deque>
#include <optional>

#include "isa/threads.h"
#include "machine/simt/coalesced_walk.h"
#include "machine/simt/sources.h"
#include "machine/simt/touches.h"

namespace ascsim::simt {

class Footprint {
 public:
  Footprint(Core& core, Touches& touches, const std::deque<CoalescedWalk>& walks, Sources& sources)
      : core_(core), touches_(touches), walks_(walks), sources_(sources) {}

  void Begin(const std::array<uint16_t, 3>& threads) {
    ++call_;
    threads_ = threads;
  }

  // One access. `old_bytes` is null for a load.
  void IssueOne(const Touch& touch, const GmAllocation* allocation, ByteRange bytes, const uint8_t* old_bytes);

  // All that has not been issued one by one: first what was read from before the call, and then what was written.
  void IssueAll();

  // While an instruction is being issued: the thread that touched this address, or else its first.
  std::optional<uint32_t> ThreadAt(std::optional<uintptr_t> address) const;

 private:
  // Runs of one length at even distances, which one line has touched.
  struct Runs {
    Touch touch{};
    const GmAllocation* allocation = nullptr;
    uint64_t owner = 0;
    uintptr_t limit = 0;  // They may not pass it, so that those outside their buffer start with the thread at fault.
    uintptr_t begin = 0;
    uint32_t bytes = 0;
    uint32_t count = 0;
    uint32_t stride = 0;
  };

  template <typename TouchOf>
  void IssueEach(TouchOf&& touch_of);
  void AddRun(const Touch& touch, const GmAllocation* allocation, ByteRange run);
  Runs Open(const Touch& touch, const GmAllocation* allocation, uintptr_t begin);
  void Close(const Runs& runs);
  void Issue(const Runs& runs, const uint8_t* old_bytes);
  void AddWalks(Use use);
  const CoalescedWalk* WalkAt(uintptr_t address) const;
  std::optional<Touch> TouchAt(uintptr_t address, Use use) const;

  Core& core_;
  Touches& touches_;
  const std::deque<CoalescedWalk>& walks_;
  Sources& sources_;
  uint32_t call_ = 0;
  std::array<uint16_t, 3> threads_{};
  std::vector<Runs> open_;  // By source.
  std::vector<uint8_t> old_bytes_;
  std::optional<Touch> issuing_;
};

}  // namespace ascsim::simt
