#include "observers/trace/writers.h"

#include <algorithm>

#include "machine/core.h"
#include "observers/trace/words.h"

namespace ascsim::trace {
namespace {

// Every case stores these, so they must stay small beside its tensors.
constexpr size_t kMostSpansOfCore = 1024;
constexpr size_t kMostSpans = 4096;

}  // namespace

class LastWriters::Watcher final : public CoreObserver {
 public:
  Watcher(LastWriters& owner, Core& core) : owner_(owner), core_(core) {}

  void After(const isa::Plan& plan) override {
    for (const isa::Access& access : plan.accesses) {
      if (access.space == Space::kGm && access.kind != isa::AccessKind::kRead) Record(access, plan.instruction->site);
    }
  }

  void OnWaited(const isa::Plan&, SyncToken) override { ++waits_; }

  ByteRange UninterestingLoads(const isa::Access&) override { return {0, UINT64_MAX}; }
  bool IgnoresRegisters() const override { return true; }

  void OnReturn() override {
    const std::lock_guard lock(owner_.mutex_);
    owner_.core_names_[core_.index()] = core_.machine().NameOf(core_.index());
    for (const auto& [allocation, spans] : spans_) {
      Writes& writes = owner_.writes_[allocation];
      writes.is_scattered |= spans.all().size() > kMostSpansOfCore;
      if (writes.is_scattered) continue;
      for (const auto& span : spans.all()) writes.of_all_cores.push_back(span.second);
    }
  }

 private:
  void Record(const isa::Access& access, Site site) {
    if (std::ranges::count(owner_.watched_, access.allocation) == 0) return;
    Spans& spans = spans_[access.allocation];
    const auto has_room = [&] { return spans.all().size() <= kMostSpansOfCore; };
    if (!has_room()) return;
    const ByteRange whole = access.allocation->range();
    const auto offset = [&](uint64_t address) { return std::clamp(address, whole.begin, whole.end) - whole.begin; };
    access.region.ForEachRun([&](uintptr_t run) {
      if (has_room()) spans.Assign({offset(run), offset(run + access.region.bytes)}, {waits_, core_.index(), site});
    });
  }

  LastWriters& owner_;
  Core& core_;
  uint64_t waits_ = 0;
  std::map<const GmAllocation*, Spans> spans_;
};

bool LastWriters::Writer::operator==(const Writer& other) const {
  return waits == other.waits && core == other.core && site.line() == other.site.line() &&
         site.file() == other.site.file();
}

void LastWriters::Spans::SplitAt(uint64_t offset) {
  const auto after = spans_.lower_bound(offset);
  if (after == spans_.begin()) return;
  Write& before = std::prev(after)->second;
  if (before.bytes.end <= offset) return;
  spans_.emplace_hint(after, offset, Write{{offset, before.bytes.end}, before.writer});
  before.bytes.end = offset;
}

void LastWriters::Spans::Assign(ByteRange bytes, const Writer& writer) {
  if (bytes.size() == 0) return;
  auto after = spans_.end();
  if (!spans_.empty() && spans_.rbegin()->second.bytes.end > bytes.begin) {
    SplitAt(bytes.begin);
    SplitAt(bytes.end);
    after = spans_.erase(spans_.lower_bound(bytes.begin), spans_.lower_bound(bytes.end));
    if (after != spans_.end() && after->first == bytes.end && after->second.writer == writer) {
      bytes.end = after->second.bytes.end;
      after = spans_.erase(after);
    }
  }
  Write* before = after == spans_.begin() ? nullptr : &std::prev(after)->second;
  if (before != nullptr && before->bytes.end == bytes.begin && before->writer == writer) {
    before->bytes.end = bytes.end;
  } else {
    spans_.emplace_hint(after, bytes.begin, Write{bytes, writer});
  }
}

std::unique_ptr<CoreObserver> LastWriters::Watch(Core& core) { return std::make_unique<Watcher>(*this, core); }

std::vector<WrittenRange> LastWriters::Ranges(const GmAllocation& allocation) const {
  const auto found = writes_.find(&allocation);
  if (found == writes_.end() || found->second.is_scattered) return {};
  std::vector<Write> writes = found->second.of_all_cores;
  std::ranges::sort(writes, {}, [](const Write& write) { return std::pair(write.writer.waits, write.writer.core); });
  Spans last;
  for (const auto& [bytes, writer] : writes) last.Assign(bytes, {0, writer.core, writer.site});
  if (last.all().size() > kMostSpans) return {};
  std::vector<WrittenRange> ranges;
  ranges.reserve(last.all().size());
  for (const auto& [begin, write] : last.all()) {
    ranges.push_back({write.bytes, core_names_.at(write.writer.core), ShortLine(LineOf(write.writer.site))});
  }
  return ranges;
}

}  // namespace ascsim::trace
