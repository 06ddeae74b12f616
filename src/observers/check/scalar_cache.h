// The private cache through which a core's scalar loads and stores reach GM. Copies bypass it, and nothing keeps it
// coherent. The device's policy of eviction is unknown, so a read that depends on a line staying cached is a
// warning. Boards have lost copies to a stale line that was written back, so that is an error.
#pragma once

#include "observers/check/core_races.h"

namespace ascsim::check {

class ScalarCache {
 public:
  // `known` is what the core knows of others at each moment.
  ScalarCache(Core& core, const SharedKnowledge& known) : core_(core), known_(known) {}

  bool empty() const { return used_.empty(); }

  // The accesses must lie within an allocation.
  void OnLoad(const isa::Access& access, const Stamp& stamp) {
    if (!IsInLastLine(access) || last_->stale != 0 || last_->known != known_) LoadLines(access, stamp);
  }
  void OnStore(const isa::Access& access, const Stamp& stamp);
  void OnBypass(const isa::Access& access, const Stamp& stamp);
  void OnFlush(const ScalarInstruction& flush, Time now);
  void DropLineAt(uint64_t address, Time now);
  void OnReturn();  // The device then writes back every line.

  // Whether the flush covers the line of this address.
  static bool Drops(const ScalarInstruction& flush, uint64_t address) {
    return flush.bytes == 0 || flush.memory.address / kLineBytes == address / kLineBytes;
  }

  // Appends what other cores must be compared with, as the core meets them or returns.
  void HandIn(Time now, std::vector<SharedAccess>& accesses);

  // Replaces `oldest` with the least that a cached line of each allocation may have been loaded with.
  void ListOldestKnowledge(std::vector<std::pair<const GmAllocation*, SharedKnowledge>>& oldest) const;

 private:
  static constexpr uint64_t kLineBytes = 64;
  static constexpr uint64_t kLines = 512;

  struct Line {
    uint64_t address = 0;  // 0 if nothing is cached.
    uint64_t dirty = 0;    // These three have a bit for each byte.
    uint64_t stale = 0;    // Bytes that a copy has written since the line was loaded.
    uint64_t noted = 0;    // Hits that are already among `hits_`.
    bool used = false;
    GmAllocation* allocation = nullptr;
    Stamp stored{};
    Stamp overtaken{};
    SharedKnowledge known;  // When it was loaded.
  };

  // Of the lines of one allocation that were loaded since the cache was last empty.
  struct Hull {
    ByteRange range;
    SharedKnowledge first_known;
  };

  bool IsInLastLine(const isa::Access& access) const {
    return last_ != nullptr && isa::Contains({last_->address, last_->address + kLineBytes}, access.extent);
  }
  void LoadLines(const isa::Access& access, const Stamp& stamp);

  template <typename Chosen>
  void DropLines(Time now, Chosen&& chosen);

  // Calls visit(line, mask of the bytes) for each line of the access, which it loads.
  template <typename Visit>
  void ForEachLine(const isa::Access& access, Time now, Visit&& visit);
  void Load(Line& line, uint64_t address, GmAllocation* allocation, Time now);
  void Drop(Line& line, Time now);
  void WriteBack(const Line& line, Time time, Time epoch);
  void ReportIfStale(const Line& line);
  void Report(Severity severity, const Stamp& stamp, const Stamp& other, const Line& line, uint64_t mask,
              std::string_view problem);

  Core& core_;
  const SharedKnowledge& known_;
  std::vector<Line> lines_;
  const Line* last_ = nullptr;
  std::vector<Line*> used_;
  std::map<GmAllocation*, Hull> hulls_;
  uint64_t dirty_lines_ = 0;
  std::map<GmAllocation*, AccessLog> written_back_;
  std::vector<SharedAccess> hits_;
};

}  // namespace ascsim::check
