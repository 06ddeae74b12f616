#include "observers/check/scalar_cache.h"

#include <bit>
#include <utility>

#include "base/align.h"
#include "machine/core.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

uint64_t MaskWithin(uint64_t line, ByteRange range) {
  return LowBits(range.end - line) & ~LowBits(std::max(range.begin, line) - line);
}

ByteRange FirstRunOf(uint64_t line, uint64_t mask) {
  const uint64_t first = std::countr_zero(mask);
  return {line + first, line + first + std::countr_one(mask >> first)};
}

template <typename Visit>
void ForEachRunOf(uint64_t line, uint64_t mask, Visit&& visit) {
  while (mask != 0) {
    const ByteRange run = FirstRunOf(line, mask);
    visit(run);
    mask &= ~MaskWithin(line, run);
  }
}

}  // namespace

template <typename Visit>
void ScalarCache::ForEachLine(const isa::Access& access, Time now, Visit&& visit) {
  if (lines_.empty()) lines_.resize(kLines);
  access.region.ForEachRun([&](uintptr_t begin) {
    const ByteRange run = {begin, begin + access.region.bytes};
    for (uint64_t address = begin / kLineBytes * kLineBytes; address < run.end; address += kLineBytes) {
      // Allocations begin on huge pages, so their sizes spread them over the table, and their addresses must not.
      const uint64_t index =
          (address - access.allocation->range().begin) / kLineBytes + access.allocation->size() * 37 / 4;
      Line& line = lines_[index % kLines];
      if (line.address != address) Load(line, address, access.allocation, now);
      last_ = &line;
      visit(line, MaskWithin(address, run));
    }
  });
}

void ScalarCache::Load(Line& line, uint64_t address, GmAllocation* allocation, Time now) {
  Drop(line, now);
  if (!std::exchange(line.used, true)) used_.push_back(&line);
  line.address = address;
  line.allocation = allocation;
  line.known = known_;
  ByteRange& hull = hulls_.try_emplace(allocation, Hull{{address, address}, known_}).first->second.range;
  hull = {std::min(hull.begin, address), std::max(hull.end, address + kLineBytes)};
}

void ScalarCache::WriteBack(const Line& line, Time time, Time epoch) {
  AccessLog& log = written_back_[line.allocation];
  const Stamp stamp = {time, line.stored.site, line.stored.opcode};
  if (log.AddScalar({line.address, line.address + kLineBytes}, stamp, epoch)) {
    log.Compact(std::span(&epoch, 1));
  }
}

void ScalarCache::Drop(Line& line, Time now) {
  if (line.dirty != 0) {
    ReportIfStale(line);
    WriteBack(line, now, 0);
    --dirty_lines_;
  }
  line.address = line.dirty = line.stale = line.noted = 0;
  line.known = nullptr;
}

void ScalarCache::Report(Severity severity, const Stamp& stamp, const Stamp& other, const Line& line, uint64_t mask,
                         std::string_view problem) {
  core_.Report({Code::kCacheLine, severity, stamp.site, other.site}, [&](Diagnostic& found) {
    found.text = fmt::format(fmt::runtime(problem), NameOf(stamp.opcode),
                             Describe(*line.allocation, FirstRunOf(line.address, mask)), NameOf(other.opcode));
    found.notes.push_back({LineOf(other.site), fmt::format("{} writes here", NameOf(other.opcode))});
    found.help = "call DataCacheCleanAndInvalid between them, or do not mix scalar accesses and copies on one line";
  });
}

// It is judged only now, because later stores may have replaced every stale byte.
void ScalarCache::ReportIfStale(const Line& line) {
  if (line.dirty == 0 || line.stale == 0) return;
  if (line.stored.time > line.overtaken.time) {
    Report(Severity::kError, line.stored, line.overtaken, line, line.stale,
           "{0} dirties an old cache line, and writing it back undoes what {2} wrote to {1}");
  } else {
    Report(Severity::kError, line.overtaken, line.stored, line, line.stale,
           "{} writes {}, and writing back the cache line that {} dirtied undoes that");
  }
}

void ScalarCache::OnReturn() {
  for (const Line* line : used_) ReportIfStale(*line);
}

void ScalarCache::LoadLines(const isa::Access& access, const Stamp& stamp) {
  ForEachLine(access, stamp.time, [&](Line& line, uint64_t mask) {
    if ((line.stale & mask) != 0) {
      Report(Severity::kWarning, stamp, line.overtaken, line, line.stale & mask,
             "{} may read {} from a line that was cached before {} wrote it");
    }
    if (line.known == known_) return;
    ForEachRunOf(line.address, mask & ~line.noted & ~line.dirty, [&](ByteRange run) {
      hits_.push_back(
          {line.allocation, {stamp, StridedSet(run)}, line.known, core_.index(), kIssueSlot, Use::kCachedRead});
    });
    line.noted |= mask;
  });
}

void ScalarCache::OnStore(const isa::Access& access, const Stamp& stamp) {
  ForEachLine(access, stamp.time, [&](Line& line, uint64_t mask) {
    line.stale &= ~mask;
    dirty_lines_ += line.dirty == 0 ? 1 : 0;
    line.dirty |= mask;
    line.stored = stamp;
  });
}

void ScalarCache::OnBypass(const isa::Access& access, const Stamp& stamp) {
  const bool reads = access.kind == isa::AccessKind::kRead;
  if (reads && dirty_lines_ == 0) return;
  const auto hull = hulls_.find(access.allocation);
  if (hull == hulls_.end() || !isa::Overlap(hull->second.range, access.extent)) return;
  const StridedSet footprint(access);
  for (Line* line : used_) {
    const ByteRange whole = {line->address, line->address + kLineBytes};
    if (!isa::Overlap(whole, access.extent)) continue;
    uint64_t mask = 0;
    for (ByteRange rest = whole; rest.begin < rest.end;) {
      const std::optional<ByteRange> run = CommonRun(footprint, StridedSet(rest));
      if (!run) break;
      mask |= MaskWithin(line->address, *run);
      rest.begin = run->end;
    }
    if (reads && (mask & line->dirty) != 0) {
      Report(Severity::kWarning, stamp, line->stored, *line, mask & line->dirty,
             "{} reads {}, which {} may have left in the scalar cache");
    } else if (!reads && mask != 0) {
      line->stale |= mask;
      line->overtaken = stamp;
    }
  }
}

template <typename Chosen>
void ScalarCache::DropLines(Time now, Chosen&& chosen) {
  for (Line* line : used_) {
    if (chosen(line->address)) Drop(*line, now);
    line->used = line->address != 0;
  }
  std::erase_if(used_, [](const Line* line) { return !line->used; });
  if (used_.empty()) hulls_.clear();
}

void ScalarCache::OnFlush(const ScalarInstruction& flush, Time now) {
  DropLines(now, [&](uint64_t line) { return Drops(flush, line); });
}

void ScalarCache::DropLineAt(uint64_t address, Time now) {
  DropLines(now, [&](uint64_t line) { return line == address / kLineBytes * kLineBytes; });
}

void ScalarCache::ListOldestKnowledge(std::vector<std::pair<const GmAllocation*, SharedKnowledge>>& oldest) const {
  oldest.clear();
  for (const auto& [allocation, hull] : hulls_) oldest.emplace_back(allocation, hull.first_known);
}

void ScalarCache::HandIn(Time now, std::vector<SharedAccess>& accesses) {
  for (Line* line : used_) {
    line->noted = 0;
    if (line->dirty == 0) continue;
    // It may be written back at any time, and so after what the core is about to signal.
    WriteBack(*line, now + 1, now);
    ForEachRunOf(line->address, line->dirty, [&](ByteRange run) {
      const Stamp stamp = {now + 1, line->stored.site, line->stored.opcode};
      accesses.push_back(
          {line->allocation, {stamp, StridedSet(run)}, known_, core_.index(), kIssueSlot, Use::kUnflushed});
    });
  }
  for (const auto& [allocation, log] : written_back_) {
    for (const Record& record : log.Since(0)) {
      accesses.push_back({allocation, record, known_, core_.index(), kIssueSlot, Use::kLineWrite});
    }
  }
  written_back_.clear();
  accesses.insert(accesses.end(), hits_.begin(), hits_.end());
  hits_.clear();
}

}  // namespace ascsim::check
