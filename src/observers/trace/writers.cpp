#include "observers/trace/writers.h"

#include <algorithm>

#include "machine/core.h"
#include "observers/trace/words.h"

namespace ascsim::trace {

class LastWriters::Watcher final : public CoreObserver {
 public:
  Watcher(LastWriters& owner, std::string core) : owner_(owner), core_(std::move(core)) {}

  void After(const isa::Plan& plan) override {
    for (const isa::Access& access : plan.accesses) {
      if (access.kind == isa::AccessKind::kRead || access.allocation == nullptr ||
          access.allocation->name() != owner_.allocation_)
        continue;
      const Writer* writer = &*owner_.writers_.insert({core_, ShortLine(LineOf(plan.instruction->site))}).first;
      const ByteRange whole = access.allocation->range();
      const auto offset = [&](uint64_t address) { return std::clamp(address, whole.begin, whole.end) - whole.begin; };
      access.region.ForEachRun([&](uintptr_t run) {
        owner_.Assign({offset(run), offset(run + access.region.bytes)}, writer);
      });
    }
  }

 private:
  LastWriters& owner_;
  const std::string core_;
};

std::unique_ptr<CoreObserver> LastWriters::Watch(Core& core) {
  return std::make_unique<Watcher>(*this, core.machine().NameOf(core.index()));
}

void LastWriters::Assign(ByteRange range, const Writer* writer) {
  if (range.size() == 0) return;
  const auto beyond = from_offset_.upper_bound(range.end);
  const Writer* after = std::prev(beyond)->second;
  const auto next = from_offset_.erase(from_offset_.lower_bound(range.begin), beyond);
  const bool continues = next != from_offset_.begin() && std::prev(next)->second == writer;
  if (!continues) from_offset_.emplace_hint(next, range.begin, writer);
  if (after != writer) from_offset_.emplace_hint(next, range.end, after);
}

std::vector<WrittenRange> LastWriters::Ranges() const {
  std::vector<WrittenRange> ranges;
  for (auto part = from_offset_.begin(); part != from_offset_.end(); ++part) {
    if (part->second != nullptr)
      ranges.push_back({{part->first, std::next(part)->first}, part->second->core, part->second->site});
  }
  return ranges;
}

}  // namespace ascsim::trace
