#include "machine/simt/sources.h"

#include "base/line_table.h"
#include "machine/core.h"

namespace ascsim::simt {

uint16_t Sources::NumberOf(const Source& source) {
  if (const auto known = numbers_.find(source.key); known != numbers_.end()) return known->second;
  // The last number stands for all that come after it.
  if (sources_.size() <= UINT16_MAX) sources_.push_back(source);
  return numbers_[source.key] = sources_.size() - 1;
}

// All at once, as each reading of a line table starts a process.
void Sources::Resolve() {
  std::vector<uintptr_t> calls;
  for (size_t i = resolved_; i < sources_.size(); ++i) {
    if (sources_[i].site.line() == 0) calls.push_back(sources_[i].key);
  }
  PrepareLinesOfCalls(calls);
  for (; resolved_ < sources_.size(); ++resolved_) {
    Source& source = sources_[resolved_];
    if (source.site.line() == 0) source.site = core_.pointers().SiteOf(source.key);
  }
}

}  // namespace ascsim::simt
