// The places in a kernel from which threads access memory, each with a small number.
#pragma once

#include <unordered_map>
#include <vector>

#include "ascsim/kernel/types.h"

namespace ascsim {
class Core;
}

namespace ascsim::simt {

// The address after the kernel's call of a hook, or else the line of a call that knows its own.
struct Source {
  explicit Source(const void* code) : key(reinterpret_cast<uintptr_t>(code)) {}
  // One line may both load and update.
  Source(Site line, bool loads)
      : key(reinterpret_cast<uintptr_t>(line.file()) + (uint64_t{line.line() * 2 + (loads ? 1 : 0)} << 48)),
        site(line) {}

  uintptr_t key;
  Site site;
};

class Sources {
 public:
  explicit Sources(Core& core) : core_(core) {}

  uint16_t NumberOf(const Source& source);
  size_t size() const { return sources_.size(); }

  Site SiteOf(uint16_t number) {
    if (number >= resolved_) Resolve();
    return sources_[number].site;
  }

 private:
  void Resolve();

  Core& core_;
  std::vector<Source> sources_;
  std::unordered_map<uintptr_t, uint16_t> numbers_;
  size_t resolved_ = 0;
};

}  // namespace ascsim::simt
