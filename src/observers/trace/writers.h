// Who last wrote each byte of one GM allocation. The launch must be on the reference schedule.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ascsim/diff.h"
#include "machine/observer.h"

namespace ascsim::trace {

class LastWriters final : public Observer {
 public:
  explicit LastWriters(std::string allocation) : allocation_(std::move(allocation)) {}

  std::unique_ptr<CoreObserver> Watch(Core& core) override;

  // Disjoint, and in ascending order.
  std::vector<WrittenRange> Ranges() const;

 private:
  class Watcher;

  struct Writer {
    std::string core;
    std::string site;

    auto operator<=>(const Writer&) const = default;
  };

  void Assign(ByteRange range, const Writer* writer);

  const std::string allocation_;
  std::set<Writer> writers_;
  std::map<uint64_t, const Writer*> from_offset_ = {{0, nullptr}};  // Each holds up to the next.
};

}  // namespace ascsim::trace
