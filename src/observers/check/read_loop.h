// Notices that a core reads the same bytes of GM again and again, and does nothing else there.
#pragma once

#include <map>
#include <tuple>

#include "machine/access_log.h"

namespace ascsim::check {

class ReadLoop {
 public:
  // The reads of one line from one place.
  struct Read {
    Stamp stamp;
    StridedSet bytes;
    GmAllocation* allocation = nullptr;
    uint64_t run = 0;  // The run of the loop that the rest is about.
    uint64_t count = 0;
    bool is_flushed = false;          // Its line of the scalar cache.
    ByteRange landing;                // Where a copy without gaps puts the bytes.
    std::vector<ByteRange> examined;  // The part of them that other instructions read there, as addresses in GM.

    // What the loop's condition can rest on.
    std::vector<ByteRange> Awaited() const;
  };

  // Null if the read is a new one, which must then be added.
  Read* Repeat(const isa::Access& access, const Stamp& stamp);
  void Add(const isa::Plan& plan, const isa::Access& access, const Stamp& stamp);

  void OnLocalRead(ByteRange bytes);
  void OnFlush(const ScalarInstruction& flush);

  // Starts a new run, in which all counts start from 0.
  void Restart();
  // The core has written GM or met others, so no earlier read belongs to a later loop.
  void Clear();

  // Those that have repeated in this run, and how often in all.
  const std::vector<Read*>& body() const { return body_; }
  uint64_t repeats() const { return repeats_; }

  // Calls visit(read) for this read and for other lines' reads of the same bytes, as one before the loop.
  template <typename Visit>
  void ForEachAlike(const Read& read, Visit&& visit) const {
    const auto is_alike = [&](const Read& other) { return other.bytes.extent() == read.bytes.extent(); };
    auto entry = reads_.lower_bound({read.bytes.begin, read.bytes.end, 0, 0});
    for (; entry != reads_.end() && is_alike(entry->second); ++entry) visit(entry->second);
  }

 private:
  using Key = std::tuple<uint64_t, uint64_t, uint32_t, uintptr_t>;  // The extent, the line and the file.

  static Key KeyFor(const isa::Access& access, Site site);

  std::map<Key, Read> reads_;
  std::vector<Read*> body_;
  uint64_t run_ = 0;
  uint64_t repeats_ = 0;
};

}  // namespace ascsim::check
