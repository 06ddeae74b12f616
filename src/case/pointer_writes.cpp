#include "case/pointer_writes.h"

#include <algorithm>

#include "base/byte_set.h"
#include "observers/check/outputs.h"

namespace ascsim::golden {
namespace {

constexpr uint8_t kOtherFill = ~kPoisonByte & 0xFF;

// Marks the elements of these runs that differ from `fill` in `seen`, and returns the others.
std::vector<ByteRange> MarkChanged(GlobalBuffer output, DType type, const std::vector<ByteRange>& runs,
                                   const uint8_t* seen, uint8_t fill) {
  const uint64_t width = ByteSize(type, 1);
  const auto is_fill = [&](uint8_t byte) { return byte == fill; };
  std::vector<ByteRange> unchanged;
  for (const ByteRange run : runs) {
    uint64_t changed_from = run.begin;
    for (uint64_t at = run.begin, next = 0; at < run.end; at = next) {
      next = std::min(run.end, (at / width + 1) * width);
      if (!std::all_of(seen + at, seen + next, is_fill)) continue;
      if (changed_from < at) output.MarkDefined({changed_from, at});
      changed_from = next;
      if (unchanged.empty() || unchanged.back().end != at) unchanged.push_back({at, at});
      unchanged.back().end = next;
    }
    if (changed_from < run.end) output.MarkDefined({changed_from, run.end});
  }
  return unchanged;
}

}  // namespace

void MarkPointerWrites(const Case& setup, const Kernel& kernel, const PlacedCase& placed, LaunchConfig config) {
  std::map<const CaseOutput*, std::vector<ByteRange>> doubtful;
  for (const CaseOutput& output : setup.outputs) {
    const GlobalBuffer& buffer = placed.Buffer(output.name);
    const std::vector<ByteRange> untouched = check::UntouchedBytes(buffer);
    std::vector<ByteRange> runs = MarkChanged(buffer, output.dtype, untouched, buffer.data(), kPoisonByte);
    ByteSet padding;
    for (const ByteRange range : placed.PaddingOf(output)) padding.Add(range);
    std::erase_if(runs, [&](ByteRange run) { return padding.Contains(run); });
    if (!runs.empty()) doubtful[&output] = std::move(runs);
  }
  if (doubtful.empty()) return;

  const PlacedCase again(setup, kernel);
  for (const auto& [output, runs] : doubtful) {
    for (const ByteRange run : runs) std::fill_n(again.Buffer(output->name).data() + run.begin, run.size(), kOtherFill);
  }
  config.run.check = false;
  config.run.observers.clear();
  if (!again.Launch(config).completed()) return;
  for (const auto& [output, runs] : doubtful) {
    MarkChanged(placed.Buffer(output->name), output->dtype, runs, again.Buffer(output->name).data(), kOtherFill);
  }
}

}  // namespace ascsim::golden
