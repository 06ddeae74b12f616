#include "observers/check/outputs.h"

#include <algorithm>
#include <utility>

#include "machine/findings.h"
#include "machine/gm_allocation.h"
#include "observers/check/taint.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

constexpr char kTaintedOutputHelp[] =
    "compute or fill every byte that is copied out, and check counts and repeats for narrow integer types";

ByteRange AddressesOf(const GmAllocation& allocation, ByteRange offsets) {
  return {allocation.range().begin + offsets.begin, allocation.range().begin + offsets.end};
}

void ToOffsets(const GmAllocation& allocation, std::vector<ByteRange>& runs) {
  for (ByteRange& run : runs) run = {run.begin - allocation.range().begin, run.end - allocation.range().begin};
}

// Such as "bytes [8, 12) of 'y' (and 24 more in 6 places)".
std::string DescribeRuns(const GmAllocation& allocation, std::span<const ByteRange> runs) {
  uint64_t more = 0;
  for (const ByteRange run : runs.subspan(1)) more += run.size();
  const std::string first = Describe(allocation, runs[0]);
  return more == 0
             ? first
             : fmt::format("{} (and {} more, up to byte {})", first, more, runs.back().end - allocation.range().begin);
}

std::span<const ByteRange> RunsWithin(const std::vector<ByteRange>& runs, ByteRange hull) {
  return {std::ranges::partition_point(runs, [&](ByteRange run) { return run.end <= hull.begin; }),
          std::ranges::partition_point(runs, [&](ByteRange run) { return run.begin < hull.end; })};
}

}  // namespace

void OutputReview::Add(Severity usual, SourceLine where, std::string text, std::vector<Note> notes, std::string help) {
  const std::optional<Severity> severity = ChosenSeverity(options_.severities, Code::kUninitialized, usual);
  if (!severity) return;
  diagnostics_.push_back({Code::kUninitialized, *severity, std::move(where), std::move(text), "", std::move(notes),
                          std::move(help), kAfterAllCores});
  Announce(diagnostics_.back(), options_);
}

void OutputReview::AddTaintingWrites(Severity severity, GmAllocation& allocation,
                                     const std::vector<ByteRange>& tainted) {
  auto& tainting_writes = allocation.shadow().tainting_writes;
  std::ranges::sort(tainting_writes, {},
                    [](const GmShadow::TaintingWrite& x) { return std::pair(x.hull.begin, x.where.line); });
  for (GmShadow::TaintingWrite& write : tainting_writes) {
    const std::span<const ByteRange> runs = RunsWithin(tainted, write.hull);
    if (runs.empty() || std::exchange(write.reported, true)) continue;
    Add(severity, write.where,
        fmt::format("{} leaves undefined values in {}", write.call, DescribeRuns(allocation, runs)), {write.origin},
        kTaintedOutputHelp);
  }
}

std::vector<ByteRange> OutputReview::OfOutput(const GlobalBuffer& output, std::span<const ByteRange> padding) {
  GmAllocation& allocation = output.allocation();
  GmShadow& shadow = allocation.shadow();
  if (!options_.check || shadow.complete) return {};
  std::vector<ByteRange> excused(padding.begin(), padding.end());
  std::ranges::sort(excused, {}, &ByteRange::begin);
  excused.push_back({output.size(), output.size()});

  std::unique_lock lock(shadow.mutex);
  std::vector<ByteRange> unwritten;
  std::vector<ByteRange> tainted;
  uint64_t from = 0;
  for (const ByteRange gap : excused) {
    if (from < gap.begin) {
      shadow.bytes.AppendUnwritten(AddressesOf(allocation, {from, gap.begin}), unwritten);
      shadow.bytes.AppendTainted(AddressesOf(allocation, {from, gap.begin}), tainted);
    }
    from = std::max(from, gap.end);
  }
  AddTaintingWrites(Severity::kError, allocation, tainted);
  if (!unwritten.empty() && options_.only_blocks.empty()) {
    Add(Severity::kError, shadow.furthest_writer,
        fmt::format("{} are never written", DescribeRuns(allocation, unwritten)), {},
        "check the tail and each core's share; if the bytes do not matter, declare them as the output's padding");
  }
  lock.unlock();
  return UndefinedBytes(output, {0, output.size()});
}

void OutputReview::OfCopyToHost(const GlobalBuffer& source, ByteRange offsets, std::string_view call, Site site) {
  GmAllocation& allocation = source.allocation();
  GmShadow& shadow = allocation.shadow();
  if (!options_.check || shadow.complete) return;
  const std::lock_guard lock(shadow.mutex);
  std::vector<ByteRange> tainted;
  shadow.bytes.AppendTainted(AddressesOf(allocation, offsets), tainted);
  AddTaintingWrites(Severity::kWarning, allocation, tainted);
  std::vector<ByteRange> unwritten;
  shadow.bytes.AppendUnwritten(AddressesOf(allocation, offsets), unwritten);
  // What a copy within the device has carried here has no line of a kernel to point at.
  for (const ByteRange run : tainted) {
    const auto explains = [&](const GmShadow::TaintingWrite& write) { return isa::Overlap(write.hull, run); };
    if (std::ranges::none_of(shadow.tainting_writes, explains)) unwritten.push_back(run);
  }
  Coalesce(unwritten);
  if (unwritten.empty() || !options_.only_blocks.empty()) return;
  std::vector<Note> notes;
  if (shadow.furthest_write != 0) notes.push_back({shadow.furthest_writer, "the kernel writes other bytes here"});
  Add(Severity::kWarning, LineOf(site),
      fmt::format("{} reads {}, which were never written", call, DescribeRuns(allocation, unwritten)), std::move(notes),
      "check the kernel's tail and each core's share, or copy fewer bytes");
}

void OutputReview::OfSharedMemory(const GlobalBuffer& buffer) {
  GmAllocation& allocation = buffer.allocation();
  GmShadow& shadow = allocation.shadow();
  const std::lock_guard lock(shadow.mutex);
  if (!options_.check || shadow.tainting_writes.empty() || shadow.tainted_bytes_were_read) return;
  std::vector<ByteRange> tainted;
  shadow.bytes.AppendTainted(allocation.range(), tainted);
  AddTaintingWrites(Severity::kWarning, allocation, tainted);
}

std::vector<ByteRange> UndefinedBytes(const GlobalBuffer& buffer, ByteRange offsets) {
  GmAllocation& allocation = buffer.allocation();
  const std::lock_guard lock(allocation.shadow().mutex);
  std::vector<ByteRange> runs;
  allocation.shadow().bytes.AppendUndefined(AddressesOf(allocation, offsets), runs);
  ToOffsets(allocation, runs);
  return runs;
}

void MarkUndefined(const GlobalBuffer& buffer, ByteRange offsets) {
  GmShadow& shadow = buffer.allocation().shadow();
  const std::lock_guard lock(shadow.mutex);
  shadow.bytes.Taint(AddressesOf(buffer.allocation(), offsets));
  shadow.Refresh();
}

}  // namespace ascsim::check
