// Which core and source line last wrote each byte of some GM allocations.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "ascsim/diff.h"
#include "machine/observer.h"

namespace ascsim {
class GmAllocation;
}

namespace ascsim::trace {

// Of two cores that write a byte, the later is the one that has waited for others more often, and else the higher. That
// is exact between barriers, and the same on any number of threads.
class LastWriters final : public Observer {
 public:
  explicit LastWriters(std::vector<const GmAllocation*> watched) : watched_(std::move(watched)) {}

  std::unique_ptr<CoreObserver> Watch(Core& core) override;

  bool saw_a_write() const { return !writes_.empty(); }

  // Disjoint, and in ascending order. Empty if the writes are too scattered to keep.
  std::vector<WrittenRange> Ranges(const GmAllocation& allocation) const;

 private:
  class Watcher;

  struct Writer {
    bool operator==(const Writer& other) const;

    uint64_t waits = 0;
    uint32_t core = 0;
    Site site;
  };

  struct Write {
    ByteRange bytes;
    Writer writer;
  };

  // Disjoint writes, by their first byte.
  class Spans {
   public:
    void Assign(ByteRange bytes, const Writer& writer);
    const std::map<uint64_t, Write>& all() const { return spans_; }

   private:
    void SplitAt(uint64_t offset);

    std::map<uint64_t, Write> spans_;
  };

  struct Writes {
    std::vector<Write> of_all_cores;
    bool is_scattered = false;
  };

  const std::vector<const GmAllocation*> watched_;
  std::mutex mutex_;
  std::map<const GmAllocation*, Writes> writes_;
  std::map<uint32_t, std::string> core_names_;
};

}  // namespace ascsim::trace
