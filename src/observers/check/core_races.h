// Races between cores, on bytes of GM and on lines of their scalar caches.
//
// A core hands in its accesses, already merged, whenever it meets others and when it returns. They are compared in
// batches, so that cores do not contend while they work and the findings do not depend on the schedule.
#pragma once

#include <set>

#include "machine/machine.h"
#include "observers/check/core_order.h"
#include "observers/check/overwrites.h"

namespace ascsim::check {

enum class Use : uint8_t {
  kRead,  // These three are as in isa::AccessKind.
  kWrite,
  kAtomic,
  kLineWrite,   // The write-back of whole lines of the scalar cache.
  kUnflushed,   // Bytes that are still only in the scalar cache.
  kCachedRead,  // A hit in the scalar cache, with what the core knew when it loaded the line.
};

struct SharedAccess {
  GmAllocation* allocation;
  Record record;
  SharedKnowledge known;
  uint32_t core;
  uint8_t slot;
  Use use;
  bool compared = false;
};

class CoreRaces {
 public:
  CoreRaces(Machine& machine, Overwrites& overwrites);

  // Takes the accesses, and leaves the vector empty.
  void HandIn(std::vector<SharedAccess>& accesses);

  // This line's reads may be a polling loop.
  void SuspectPoll(Site site);

  // To the machine's findings, when all cores have ended.
  void Report();

 private:
  using Line = std::pair<uint32_t, std::string_view>;

  struct Batch {
    std::vector<SharedAccess> accesses;
    size_t limit = 1024;
  };

  // One example of the conflicts between two lines.
  struct Race {
    SharedAccess blamed;
    SharedAccess other;
    ByteRange bytes;
    bool certain = false;
    uint64_t count = 0;
  };

  static Line KeyOf(const SharedAccess& access) {
    return {access.record.stamp.site.line(), access.record.stamp.site.file()};
  }

  void Sweep(Batch& batch);
  bool Compare(const SharedAccess& a, const SharedAccess& b);
  void Describe(Code code, const Race& race, Diagnostic& found) const;

  Machine& machine_;
  Overwrites& overwrites_;
  std::mutex mutex_;
  std::vector<Batch> batches_;  // By allocation.
  std::map<std::tuple<Code, Line, Line>, Race> races_;
  std::set<Line> polls_;
};

}  // namespace ascsim::check
