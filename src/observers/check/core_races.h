// Races between cores, on bytes of GM and on lines of their scalar caches.
//
// A core hands in its accesses, already merged, whenever it meets others and when it returns. They are compared in
// batches, so that cores do not contend while they work and the findings do not depend on the schedule. Then an
// access is dropped if every core is known to come after it, and else merged with those that no clock tells from it.
#pragma once

#include <set>

#include "machine/core_order.h"
#include "machine/machine.h"
#include "observers/check/overwrites.h"
#include "observers/check/polled_words.h"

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
  bool compared = false;  // Nothing that comes later can precede it, so it needs `known` no more.
};

// What a core's SIMT threads have done so far to order themselves with other blocks. Which flag they use is not
// followed.
struct ThreadHabits {
  bool fence = false;
  bool poll = false;  // With an atomic, or with a load past the cache.
};

// The least that a core's later accesses will know, and what it may yet tell others about its earlier ones.
struct Outlook {
  SharedKnowledge known;
  std::vector<std::pair<const GmAllocation*, SharedKnowledge>> cached;  // For hits in the scalar cache.
  std::vector<Clock> held;
  bool has_returned = false;
  ThreadHabits threads;
};

class CoreRaces {
 public:
  // `polled` is null unless the cores acquire what their polls wait for.
  CoreRaces(Machine& machine, Overwrites& overwrites, const PolledWords* polled);

  // Takes the accesses, and leaves the vector empty.
  void HandIn(uint32_t core, std::vector<SharedAccess>& accesses, const Outlook& outlook, CoreOrder& order);

  // The rest is for when all cores have ended, and this comes first.
  void Finish();

  // The allocations in which a read races with a write.
  const std::set<const GmAllocation*>& contested() const { return contested_; }

  // To the machine's findings.
  void Report();

 private:
  struct Batch {
    std::vector<SharedAccess> accesses;
    bool has_fresh = false;
  };

  // One example of the conflicts between two lines.
  struct Race {
    SharedAccess blamed;
    SharedAccess other;
    ByteRange bytes;
    bool certain = false;
    uint64_t count = 0;
  };

  void Sweep(Batch& batch);
  void Shrink(Batch& batch, std::span<const SharedKnowledge> in_use) const;
  Time KnownToAll(const SharedAccess& access) const;
  bool AreOrderedByThreads(const SharedAccess& a, const SharedAccess& b) const;
  bool Compare(const SharedAccess& a, const SharedAccess& b);
  std::optional<ByteRange> RacingBytes(const SharedAccess& blamed, const SharedAccess& other) const;
  void Describe(Code code, const Race& race, Diagnostic& found) const;

  Machine& machine_;
  Overwrites& overwrites_;
  const PolledWords* polled_;
  std::mutex mutex_;
  std::vector<Batch> batches_;     // By allocation.
  std::vector<Outlook> outlooks_;  // By core.
  size_t fresh_ = 0;               // Accesses that are not compared yet,
  size_t kept_ = 0;                // and the others.
  std::map<std::tuple<Code, Line, Line>, Race> races_;
  std::set<const GmAllocation*> contested_;
};

}  // namespace ascsim::check
