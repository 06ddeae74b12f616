// GM as a replay's cores see it. A small write reaches another core as late as it may: when a barrier or a flag orders
// the two, or when that core has polled for it.
#pragma once

#include <deque>
#include <map>

#include "machine/pipe_order.h"

namespace ascsim::check {

// One core runs at a time.
class LateWrites {
 public:
  // A longer run of bytes is data, and reaches every core at once.
  static constexpr uint64_t kLongestBytes = 512;

  struct Write {
    uint32_t core;
    size_t slot;
    Time time;
    bool is_atomic;
    std::vector<uint8_t> old_bytes;
    PipeOrder::Release release;
    uint64_t number = 0;  // Its place among all writes.
  };

  explicit LateWrites(size_t cores) : readers_(cores) {}

  // `known` must stay valid until the core has ended.
  void OnStart(uint32_t core, const SharedKnowledge& known) { readers_[core].known = &known; }
  void OnEnd(uint32_t core) { readers_[core] = {nullptr, true}; }

  void Add(ByteRange range, Write write);
  // The bytes get a write that is not late.
  void Forget(ByteRange range);
  // Whether the writer should let the readers catch up before it writes here.
  bool HasBacklog(ByteRange range) const;

  // Puts into memory what the core sees of these bytes. Restore must come before any other instruction.
  void Show(uint32_t core, ByteRange range);
  void Restore();

  // Lets the next write to each of these bytes reach the core, and appends what the core learns from them.
  void Deliver(uint32_t core, std::span<const ByteRange> ranges, std::vector<PipeOrder::Release>& learned);

 private:
  // The writes to one range of bytes, oldest first.
  struct History {
    std::deque<Write> writes;
    std::map<uint32_t, uint64_t> delivered;  // By core: the number of the last write that it has polled for.
  };
  using Histories = std::map<std::pair<uint64_t, uint64_t>, History>;

  struct Reader {
    const SharedKnowledge* known = nullptr;
    bool has_ended = false;
  };

  // Bytes that hold something else for one instruction.
  struct Overlay {
    uint8_t* address;
    std::vector<uint8_t> shown;
    std::vector<uint8_t> real;
  };

  bool IsOrdered(const Write& write, uint32_t core) const;
  static uint64_t LastDelivered(const History& history, uint32_t core);
  Histories::iterator FirstNear(ByteRange range);
  template <typename Visit>
  void ForEachUnseen(uint32_t core, ByteRange range, Visit&& visit);
  void Prune();

  std::vector<Reader> readers_;
  Histories histories_;
  uint64_t last_number_ = 0;
  uint64_t next_pruning_ = 0;
  size_t size_ = 0;
  std::vector<Overlay> overlays_;
};

}  // namespace ascsim::check
