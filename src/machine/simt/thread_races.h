// Judges two accesses of one block's threads to the same bytes, which nothing orders.
#pragma once

#include <optional>

#include "machine/simt/schedule.h"
#include "machine/simt/sources.h"
#include "machine/simt/touches.h"

namespace ascsim::simt {

// Such as "bytes [0, 4) of 'x'". `allocation` is null in UB.
std::string DescribeBytes(Core& core, const GmAllocation* allocation, ByteRange bytes);

class ThreadRaces {
 public:
  ThreadRaces(Core& core, const ThreadOrder& order, const Schedule& schedule, Sources& sources)
      : core_(core), order_(order), schedule_(schedule), sources_(sources) {}

  // Before the later access. Returns whether it has to be followed by Settle.
  bool OnClash(const Touch& earlier, const Touch& later, const GmAllocation* allocation, ByteRange cell);

  // Two stores of the same value are only a warning, and the second value is known only after its store.
  void Settle();

 private:
  struct Clash {
    Touch earlier;
    Touch later;
    const GmAllocation* allocation;
    ByteRange bytes;
    std::array<uint8_t, 16> old_bytes{};
  };

  void Report(const Clash& clash, Severity severity, std::string_view remark = "");

  Core& core_;
  const ThreadOrder& order_;
  const Schedule& schedule_;
  Sources& sources_;
  std::vector<Clash> stores_;
};

}  // namespace ascsim::simt
