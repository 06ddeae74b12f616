// What one core of a block writes into another's local memory.
//
// The instruction writes the sender's own copy of that memory, which nothing else uses. Its bytes then travel as a
// parcel, and arrive when the receiver has waited for a signal that the sender gave later. So no thread ever touches
// another's memory, and a kernel that lacks the signal gives the same bytes on every run.
#pragma once

#include <any>
#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/kernel/types.h"
#include "machine/scheduler.h"

namespace ascsim {

class Core;

struct Parcel {
  // Null unless an observer of the sender has added one.
  template <typename Note>
  const Note* NoteOf() const {
    for (const std::any& note : notes) {
      if (const Note* found = std::any_cast<Note>(&note)) return found;
    }
    return nullptr;
  }

  uint32_t sender;
  uint32_t receiver;
  Space space;
  uint64_t rank = 0;            // It is above that of every parcel which the sender knew of.
  std::vector<ByteRange> runs;  // Offsets into the memory.
  std::vector<uint8_t> bytes;   // Of the runs, one after the other.
  std::vector<std::any> notes;
};

// The parcels of a launch. All cores call it at once.
class Parcels {
 public:
  // The core has just run an instruction whose plan names a receiver.
  void Send(Core& core);

  void OnSignal(const Core& core, const Signal& signal, SyncToken token);
  // Hands the core what its signallers had sent it, or had heard of.
  void OnWaited(Core& core, SyncToken token);
  void OnEnd(const Core& core);

 private:
  static constexpr size_t kMostCores = 3;

  // For each core of a block, a number of its parcels.
  using Counts = std::array<uint64_t, kMostCores>;

  struct Meeting {
    Counts known{};
    size_t receivers_left = 0;
  };

  struct Block {
    std::array<Counts, kMostCores> known{};
    std::array<std::deque<std::pair<uint64_t, Parcel>>, kMostCores> waiting;  // By receiver, each with its number.
    std::array<bool, kMostCores> has_ended{};
    std::map<SyncToken, Meeting> meetings;
  };

  std::atomic<bool> is_used_ = false;
  std::mutex mutex_;
  std::map<uint32_t, Block> blocks_;
};

}  // namespace ascsim
